-- The last result of each test, for patients with AF: in each stay, and on each day outside the stays.
-- inputs: coded_events, af_patients
-- columns: source, patient_id, stay_id, known_at, finding, number, value
SELECT
    source, patient_id, stay_id, known_at, code AS finding,
    arg_max(coded_events.number, (coalesce(recorded_at, known_at), coded_events.number)) AS number,
    coalesce(arg_max(coded_events.number::VARCHAR, (coalesce(recorded_at, known_at), coded_events.number)), 'measured')
        AS value
FROM coded_events
SEMI JOIN af_patients USING (source, patient_id)
WHERE kind = 'lab' AND (stay_id IS NOT NULL OR code IN ('creatinine', 'weight_kg'))
GROUP BY source, patient_id, stay_id, known_at, code
