-- Only the tests on our list, whose units are MIMIC's. Emergency-room samples have no stay, only a time.
WITH items AS (
    SELECT
        test,
        unnest(string_split(mimic_itemids, '|'))::INTEGER AS itemid
    FROM list_labs
)

SELECT
    patient_id,
    stay_id,
    recorded_at,
    test,
    valuenum AS value
FROM file_rows
INNER JOIN items USING (itemid)
WHERE valuenum IS NOT NULL
