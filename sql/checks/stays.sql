SELECT
    hash(stay_id) AS stay_key,
    stay_id IS NOT NULL AS has_id,
    patient_count,
    age::DOUBLE AS age,
    (discharged_at::DATE - admitted_at::DATE)::DOUBLE AS days_in_hospital,
    (discharge_date - current_date)::DOUBLE AS days_from_today,
    file,
    row_number
FROM core.stays
WHERE source = getvariable('source')
