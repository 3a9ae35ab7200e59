SELECT
    set_aside IS NULL OR set_aside IN ('too_long', 'other_language') AS has_text,
    coalesce(set_aside <> 'other_language', true) AS known_language,
    coalesce(set_aside <> 'too_long', true) AS within_limit,
    file,
    row_number
FROM core.notes
LEFT JOIN mart.notes_set_aside USING (source, note_id)
WHERE source = getvariable('source')
