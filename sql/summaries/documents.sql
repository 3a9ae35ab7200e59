-- The name of the file behind each pseudonym, also of one that could not be read, for the review page to look up.
-- inputs: core.notes, sources
-- columns: source, note_id, stay_id, patient_id, document
-- kept: private
SELECT source, note_id, stay_id, patient_id, document
FROM core.notes
SEMI JOIN sources USING (source)
WHERE document IS NOT NULL
