-- The letters of the table that `notes` names, and whether their patient `is_asked` about whatever they say: for an
-- AF code, a decision or an audit.
WITH reasons AS (
    SELECT source, stay_id, patient_id FROM core.diagnoses
    WHERE
        code IN (
            SELECT code FROM (SELECT DISTINCT code FROM core.diagnoses), list_codes
            WHERE concept = 'af' AND kind = 'diagnosis' AND code LIKE prefix || '%'
        )
    UNION ALL
    SELECT source, stay_id, patient_id FROM core.stays
    WHERE af_label
    UNION ALL BY NAME
    SELECT source, stay_id FROM decisions
    UNION ALL BY NAME
    SELECT source, stay_id FROM audited_stays
),

asked AS (
    SELECT DISTINCT source, coalesce(stays.patient_id, reasons.patient_id, stay_id) AS patient, true AS is_asked
    FROM reasons
    LEFT JOIN core.stays AS stays USING (source, stay_id)
),

letters AS (
    SELECT source, note_id, coalesce(stays.patient_id, notes.patient_id, stay_id) AS patient, text_hash
    FROM query_table(getvariable('notes')) AS notes
    LEFT JOIN core.stays AS stays USING (source, stay_id)
    WHERE list_contains(getvariable('configured'), source)
)

SELECT source, note_id, patient, language, text_hash, coalesce(is_asked, false) AS is_asked
FROM letters
INNER JOIN state.sources USING (source)
LEFT JOIN asked USING (source, patient)
