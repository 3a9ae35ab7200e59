-- All that is known of each patient with AF, and from when: the findings of every stay, with or without AF, and the
-- letters, prescriptions and results between stays. A stay without a date goes before all others.
-- inputs: findings, stay_summary, af_patients, core.notes, sources, readings, letter_findings, prescribed, measured,
--   list_labs
-- columns: source, patient_id, stay_id, known_at, finding, value, number, origin, counts, precedence, code, coded_in
WITH contacts AS (
    SELECT source, patient_id, written_at AS known_at, finding, value, number, 'text' AS origin, code
    FROM core.notes
    INNER JOIN sources USING (source)
    INNER JOIN readings USING (source, note_id, language, text_hash)
    INNER JOIN letter_findings USING (text_id)
    WHERE is_contact AND set_aside IS NULL AND (finding <> 'af' OR getvariable('af_from') <> 'codes')
    QUALIFY row_number() OVER (PARTITION BY source, note_id, finding ORDER BY weight DESC, start ASC) = 1
),

between_stays AS (
    SELECT * FROM contacts
    UNION ALL BY NAME
    SELECT * EXCLUDE (stay_id), 'prescription' AS origin FROM prescribed
    WHERE stay_id IS NULL
    UNION ALL BY NAME
    SELECT * EXCLUDE (stay_id), 'lab' AS origin FROM measured
    WHERE stay_id IS NULL
)

SELECT
    source, patient_id, stay_id, coalesce(ended_at, TIMESTAMP '0001-01-01') AS known_at, finding, value, number, origin,
    counts, precedence, code, coded_in
FROM findings
INNER JOIN (SELECT * FROM stay_summary SEMI JOIN af_patients USING (source, patient_id)) USING (source, stay_id)
WHERE number IS NULL OR finding NOT IN (SELECT test FROM list_labs WHERE test NOT IN ('creatinine', 'weight_kg'))
UNION ALL BY NAME
SELECT between_stays.*, true AS counts, 1 AS precedence FROM between_stays
SEMI JOIN af_patients USING (source, patient_id)
WHERE known_at IS NOT NULL
