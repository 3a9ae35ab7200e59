SELECT
    patient_id,
    stay_id,
    icd_version,
    upper(replace(trim(icd_code), '.', '')) AS code
FROM file_rows
