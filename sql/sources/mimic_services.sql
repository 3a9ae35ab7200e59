-- One row for each change of service, so several for a stay.
SELECT
    patient_id,
    stay_id,
    transfertime AS started_at,
    upper(trim(curr_service)) AS service
FROM file_rows
