-- Codes stay text: 04280 is not 4280.
SELECT
    patient_id,
    stay_id,
    icd_version,
    upper(replace(trim(icd_code), '.', '')) AS code,
    seq_num = 1 AS is_principal
FROM file_rows
