-- A hospital's results for the tests on our list, each with the value in our unit where its unit is known.
WITH lab_names AS (
    SELECT DISTINCT
        test,
        low::DOUBLE AS low,
        high::DOUBLE AS high,
        unnest(string_split(strip_accents(names) || '|' || test, '|')) AS lab_name
    FROM list_labs
),

units AS (
    SELECT
        test,
        lower(unit) AS unit,
        factor::DOUBLE AS factor,
        "offset"::DOUBLE AS shift
    FROM list_lab_units
),

results AS (
    SELECT
        file_rows.* EXCLUDE (test, unit),
        lab_names.* EXCLUDE (lab_name),
        regexp_replace(replace(translate(lower(file_rows.unit), 'µμ', 'uu'), ' ', ''), '/1[.,]73.*', '') AS unit
    FROM file_rows
    INNER JOIN lab_names ON strip_accents(lower(file_rows.test)) = lab_names.lab_name
    WHERE file_rows.value IS NOT NULL
)

SELECT
    results.* EXCLUDE (value),
    CASE WHEN results.unit IS NULL THEN value ELSE value * factor + shift END AS value
FROM results
LEFT JOIN units USING (test, unit)
