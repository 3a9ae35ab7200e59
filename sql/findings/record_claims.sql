-- What the source's own tables say of a stay. An order during the stay does not show what the patient went home on,
-- so it is a finding of its own.
-- inputs: candidates, coded_events, af_patients, measured, prescribed
-- columns: source, stay_id, origin, finding, value, number, code
-- kept: view
SELECT
    source, stay_id, 'record' AS origin,
    unnest(['age', 'sex', 'died', 'hospice']) AS finding,
    unnest([record_age::VARCHAR, record_sex, record_died::VARCHAR, record_hospice::VARCHAR]) AS value,
    unnest([record_age]) AS number
FROM candidates
UNION ALL BY NAME
SELECT
    source, stay_id, 'record' AS origin, 'inpatient_anticoagulant' AS finding,
    (count(oral_class(drug_class)) > 0)::VARCHAR AS value
FROM coded_events
SEMI JOIN af_patients USING (source, patient_id)
WHERE kind = 'medication'
GROUP BY source, stay_id
UNION ALL BY NAME
SELECT source, stay_id, 'lab' AS origin, finding, value, number FROM measured
UNION ALL BY NAME
SELECT source, stay_id, 'lab' AS origin, 'creatinine_measured' AS finding, 'true' AS value FROM measured
WHERE finding = 'creatinine'
UNION ALL BY NAME
SELECT source, stay_id, 'prescription' AS origin, finding, value, number, code FROM prescribed
