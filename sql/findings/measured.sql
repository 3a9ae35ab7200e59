-- The last result of each test, for patients with AF: in each stay, and on each day outside the stays. Only
-- those have a `known_at`.
-- inputs: coded_events, af_patients
-- columns: source, patient_id, stay_id, known_at, finding, number, value
WITH results AS (
    SELECT
        source, patient_id, stay_id, if(stay_id IS NULL, known_at, NULL) AS known_at, code AS finding,
        arg_max(number, (coalesce(recorded_at, coded_events.known_at), number)) AS last_result
    FROM coded_events
    SEMI JOIN af_patients USING (source, patient_id)
    WHERE kind = 'lab' AND (stay_id IS NOT NULL OR code IN ('creatinine', 'weight_kg'))
    GROUP BY ALL
)

SELECT * EXCLUDE (last_result), last_result AS number, coalesce(last_result::VARCHAR, 'measured') AS value
FROM results
