-- Only the tests on our list, whose units are MIMIC's. Emergency-room samples have no stay, only a time.
-- A result such as <0.01 has no valuenum, and stands in the value or at the start of the comment.
WITH items AS (
    SELECT
        test,
        unnest(string_split(mimic_itemids, '|'))::INTEGER AS itemid
    FROM list_labs
),

results AS (
    SELECT
        patient_id,
        stay_id,
        recorded_at,
        test,
        coalesce(valuenum, try_cast(regexp_extract(
            concat(nullif(file_rows.value, '___'), ' ', comments),
            '(?i)^ ?(?:[<>]=?|(?:less|greater) than) ?(\d*\.?\d+)', 1
        ) AS DOUBLE)) AS number
    FROM file_rows
    INNER JOIN items USING (itemid)
)

SELECT
    * EXCLUDE (number),
    number AS value
FROM results
WHERE number IS NOT NULL
