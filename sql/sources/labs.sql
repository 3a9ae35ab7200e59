-- A hospital's results in our units. A result without a unit has a value only if a single unit makes it possible:
-- creatinine 88 is µmol/L, but haemoglobin 8.5 may be g/dL or mmol/L. Without a value the test still counts as done.
-- A unit of one country, such as the pound, is considered only in a source of its language.
WITH units AS (
    SELECT
        test,
        lower(list_lab_units.unit) AS unit,
        factor::DOUBLE AS factor,
        "offset"::DOUBLE AS shift,
        coalesce(unstated_only_in = getvariable('language'), true) AS may_be_unstated,
        low::DOUBLE AS low,
        high::DOUBLE AS high
    FROM list_lab_units
    INNER JOIN list_labs USING (test)
),

results AS (
    SELECT * FROM file_rows
    WHERE test IS NOT NULL AND value IS NOT NULL
),

converted AS (
    SELECT
        written.*,
        CASE WHEN count(DISTINCT factor) = 1 THEN min(value * factor + shift) END AS in_our_unit
    FROM (SELECT DISTINCT test, value, unit FROM results) AS written
    INNER JOIN units USING (test)
    WHERE
        value * factor + shift BETWEEN low AND high
        AND coalesce(written.unit = units.unit, may_be_unstated)
    GROUP BY written.test, written.value, written.unit
)

SELECT
    patient_id,
    stay_id,
    recorded_at,
    results.test,
    in_our_unit AS value
FROM results
LEFT JOIN converted
    ON
        results.test = converted.test AND results.value = converted.value
        AND results.unit IS NOT DISTINCT FROM converted.unit
