-- Each coded concept of a patient, with the moment from which later stays can know of it.
SELECT
    source,
    stay_id,
    coalesce(stays.patient_id, stay_records.patient_id) AS patient_id,
    coalesce(stays.discharged_at, stays.admitted_at, recorded_at) AS known_at,
    concept,
    icd_version,
    code
FROM stay_records
INNER JOIN code_concepts USING (kind, icd_version, code)
LEFT JOIN core.stays AS stays USING (source, stay_id)
