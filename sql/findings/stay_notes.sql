-- The letters that count: those with something in them. `position` orders a stay's letters.
-- `language` is the source's, under which the text is stored; `letter_language` is the one that it was read in.
-- inputs: core.notes, core.stays, sources, readings
-- columns: source, stay_id, note_id, position, written_at, language, text_hash, part, text_id, delivered_hash,
--   delivered_length, format, letter_language, document
-- kept: private
SELECT
    source, stay_id, note_id, position, written_at, language, text_hash, part, text_id,
    coalesce(delivered_hash, text_hash) AS delivered_hash, delivered_length, format, letter_language, document
FROM core.notes
INNER JOIN sources USING (source)
INNER JOIN readings USING (source, note_id, language, text_hash)
SEMI JOIN core.stays USING (source, stay_id)
WHERE set_aside IS NULL
