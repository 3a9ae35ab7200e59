-- Only drugs on our list. These may be inpatient orders, and so are no evidence of what a patient went home on.
SELECT
    patient_id,
    stay_id,
    recorded_at,
    drugs.drug,
    drug_class
FROM file_rows
INNER JOIN drugs ON file_rows.drug = drugs.written
