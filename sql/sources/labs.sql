SELECT
    patient_id,
    stay_id,
    recorded_at,
    test,
    value
FROM lab_results
