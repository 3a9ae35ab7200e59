-- A hospital's results for the tests on our list, in our units. With a unit that we do not know, or a value that
-- nobody can have, the test was done but its value is unknown. A data check counts those.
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
        file_rows.* EXCLUDE (test),
        lab_names.* EXCLUDE (lab_name)
    FROM file_rows
    INNER JOIN lab_names ON strip_accents(lower(file_rows.test)) = lab_names.lab_name
    WHERE file_rows.value IS NOT NULL
),

converted AS (
    SELECT
        results.* REPLACE (CASE WHEN results.unit IS NULL THEN value ELSE value * factor + shift END AS value)
    FROM results
    LEFT JOIN units USING (test, unit)
)

SELECT
    patient_id,
    stay_id,
    recorded_at,
    test,
    CASE WHEN value BETWEEN low AND high THEN value END AS value
FROM converted
