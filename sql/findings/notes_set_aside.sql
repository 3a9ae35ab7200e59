-- The letters that the reader would not read, and why.
-- inputs: core.notes, core.stays, readings
-- columns: source, patient_id, note_id, set_aside
-- kept: private
SELECT source, coalesce(stays.patient_id, notes.patient_id) AS patient_id, note_id, set_aside
FROM core.notes AS notes
INNER JOIN readings USING (source, note_id)
LEFT JOIN core.stays AS stays USING (source, stay_id)
WHERE set_aside IS NOT NULL
