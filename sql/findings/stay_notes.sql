-- The letters that count: those with something in them. `position` orders a stay's letters.
SELECT
    source,
    stay_id,
    note_id,
    position,
    written_at,
    language,
    text_hash,
    part
FROM core.notes
INNER JOIN sources USING (source)
INNER JOIN readings USING (language, text_hash)
WHERE set_aside IS NULL
