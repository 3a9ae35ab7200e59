-- The patients of a hospital's long tables.
WITH patients AS (
    SELECT source, patient_id, file FROM core.diagnoses
    WHERE file IS NOT NULL
    UNION
    SELECT source, patient_id, file FROM core.labs
    UNION
    SELECT source, patient_id, file FROM core.medications
)

SELECT
    patient_id IN (SELECT patient_id FROM core.stays WHERE source = getvariable('source')) AS has_stay,
    file
FROM patients
WHERE source = getvariable('source')
