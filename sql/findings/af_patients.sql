-- Patients with any sign of AF, whether or not it counts. Costly work is done only for them.
-- inputs: candidates, core.notes, sources, readings, letter_findings, model_claims, decisions
-- columns: source, patient_id
WITH signs AS (
    SELECT source, stay_id, patient_id
    FROM core.notes
    INNER JOIN sources USING (source)
    INNER JOIN readings USING (source, note_id, language, text_hash)
    WHERE text_id IN (SELECT text_id FROM letter_findings WHERE finding = 'af' AND value = 'true')
    UNION ALL BY NAME
    SELECT source, stay_id FROM model_claims
    WHERE finding = 'af' AND value = 'true'
    UNION ALL BY NAME
    SELECT source, stay_id FROM decisions
)

SELECT source, patient_id FROM candidates
WHERE af_coded
UNION
SELECT source, coalesce(candidates.patient_id, signs.patient_id) AS patient_id
FROM signs
LEFT JOIN candidates USING (source, stay_id)
