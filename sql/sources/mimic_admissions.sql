SELECT
    patient_id,
    stay_id,
    admittime AS admitted_at,
    dischtime AS discharged_at,
    coalesce(discharge_location = 'DIED', false) OR hospital_expire_flag = 1 AS died,
    discharge_location = 'HOSPICE' AS hospice
FROM file_rows
