-- Diagnoses, procedures, lab results, drug orders and discharge prescriptions, each with its stay.
-- One that names no stay belongs to those of its patient that it falls in; the day before admission counts for labs,
-- which the emergency room draws. `code` is the code, test or drug.
-- inputs: core.diagnoses, core.procedures, core.labs, core.medications, core.discharge_medications, core.stays
-- columns: source, patient_id, stay_id, recorded_at, kind, icd_version, code, is_principal, number, drug_class
-- kept: view
WITH events AS NOT MATERIALIZED (
    SELECT source, patient_id, stay_id, recorded_at, 'diagnosis' AS kind, icd_version, code, is_principal
    FROM core.diagnoses
    UNION ALL BY NAME
    SELECT source, patient_id, stay_id, recorded_at, 'procedure' AS kind, icd_version, code FROM core.procedures
    UNION ALL BY NAME
    SELECT source, patient_id, stay_id, recorded_at, 'lab' AS kind, test AS code, value AS number FROM core.labs
    UNION ALL BY NAME
    SELECT source, patient_id, stay_id, recorded_at, 'medication' AS kind, drug AS code, drug_class
    FROM core.medications
    UNION ALL BY NAME
    SELECT
        source, patient_id, stay_id, recorded_at, 'prescription' AS kind, drug AS code, drug_class, daily_mg AS number
    FROM core.discharge_medications
)

SELECT * FROM events
WHERE stay_id IS NOT NULL
UNION ALL
SELECT events.* REPLACE (stays.stay_id AS stay_id)
FROM events
LEFT JOIN core.stays AS stays
    ON
        events.source = stays.source AND events.patient_id = stays.patient_id
        AND events.recorded_at::DATE BETWEEN
        coalesce(admitted_at, discharged_at)::DATE - (kind = 'lab')::INTEGER AND discharged_at::DATE
WHERE events.stay_id IS NULL
