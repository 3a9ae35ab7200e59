-- Diagnoses, procedures and creatinine results, each with its stay. A record that names no stay belongs to those
-- of its patient that it falls in. The day before admission counts for labs, which the emergency room draws.
WITH records AS NOT MATERIALIZED (
    SELECT source, patient_id, stay_id, recorded_at, 'diagnosis' AS kind, icd_version, code FROM core.diagnoses
    UNION ALL
    SELECT source, patient_id, stay_id, recorded_at, 'procedure' AS kind, icd_version, code FROM core.procedures
    UNION ALL
    SELECT source, patient_id, stay_id, recorded_at, 'lab' AS kind, NULL AS icd_version, test AS code
    FROM core.labs
    WHERE test = 'creatinine'
)

SELECT * FROM records
WHERE stay_id IS NOT NULL
UNION ALL BY NAME
SELECT
    records.* EXCLUDE (stay_id),
    stays.stay_id
FROM records
LEFT JOIN core.stays AS stays
    ON
        records.source = stays.source AND records.patient_id = stays.patient_id
        AND records.recorded_at::DATE BETWEEN
        coalesce(admitted_at, discharged_at)::DATE - (kind = 'lab')::INTEGER AND discharged_at::DATE
WHERE records.stay_id IS NULL
