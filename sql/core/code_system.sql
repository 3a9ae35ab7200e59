-- Which ICD-10 a source codes in, where its codes show it: by those that only one of the two has as a full code.
WITH codes AS (
    SELECT code, count(*) AS size FROM core.diagnoses
    WHERE source = getvariable('source') AND icd_version = 10
    GROUP BY code
),

votes AS (
    SELECT
        sum(size * regexp_matches(code, '^(?:I48[129]\d|Z79|Z8673|I251\d|E11\d\d|\w{6})')::INTEGER) AS for_cm,
        sum(size * (code IN ('I489', 'I64', 'I694', 'I251', 'Z921', 'Z867', 'I500') OR code LIKE 'E14%')::INTEGER)
            AS for_who
    FROM codes
)

SELECT CASE WHEN for_cm > for_who THEN 'icd10cm' WHEN for_who > for_cm THEN 'icd10who' END AS code_system
FROM votes
