SELECT
    conflicting,
    stays.stay_id IS NOT NULL AS has_stay,
    notes.file,
    notes.row_number
FROM core.notes AS notes
LEFT JOIN core.stays AS stays USING (source, stay_id)
WHERE source = getvariable('source')
