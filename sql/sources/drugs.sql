-- The drugs in each way of writing that a file has. Of the ATC prefixes that fit a code, the longest counts.
WITH spellings AS (
    SELECT
        written,
        unnest(regexp_extract_all(strip_accents(lower(written)), getvariable('drug_names'), 1)) AS word
    FROM (SELECT DISTINCT drug AS written FROM file_rows)
),

matches AS (
    SELECT DISTINCT
        written,
        drug,
        drug_class
    FROM spellings
    INNER JOIN drug_spellings ON word = spelling OR (is_atc AND starts_with(word, spelling))
    QUALIFY length(spelling) = max(length(spelling)) OVER (PARTITION BY written, word)
),

-- A class adds nothing to a drug of that class.
named AS (
    SELECT * FROM matches
    QUALIFY drug <> drug_class OR count(*) OVER (PARTITION BY written, drug_class) = 1
)

SELECT
    *,
    count(*) OVER (PARTITION BY written) > 1 AS is_combination
FROM named
