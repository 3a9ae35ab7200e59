SELECT
    set_aside IS NULL OR set_aside IN ('too_long', 'other_language') AS has_text,
    coalesce(set_aside <> 'other_language', true) AS known_language,
    coalesce(set_aside <> 'too_long', true) AS within_limit,
    file,
    row_number
FROM core.notes
INNER JOIN sources USING (source)
INNER JOIN readings USING (source, note_id, language, text_hash)
WHERE source = getvariable('source')
