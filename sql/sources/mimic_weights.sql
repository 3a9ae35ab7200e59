-- The online medical record weighs in pounds, on a day and not in a stay.
WITH weights AS (
    SELECT
        patient_id,
        recorded_at,
        'weight_kg' AS test,
        try_cast(result_value AS DOUBLE) * 0.453592 AS value
    FROM file_rows
    WHERE result_name IN ('Weight (Lbs)', 'Weight')
)

SELECT weights.*
FROM weights
INNER JOIN list_labs USING (test)
WHERE value BETWEEN low::DOUBLE AND high::DOUBLE
