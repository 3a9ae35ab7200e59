-- Each event with its stay's patient. Later stays can know of it from `known_at`.
-- inputs: stay_events, core.stays
-- columns: source, stay_id, recorded_at, kind, icd_version, code, is_principal, number, drug_class, patient_id,
--   known_at
-- kept: view
SELECT
    stay_events.* EXCLUDE (patient_id),
    coalesce(stays.patient_id, stay_events.patient_id) AS patient_id,
    coalesce(discharged_at, admitted_at, recorded_at) AS known_at
FROM stay_events
LEFT JOIN core.stays AS stays USING (source, stay_id)
