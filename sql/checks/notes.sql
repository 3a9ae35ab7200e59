SELECT
    conflicting,
    stays.stay_id IS NOT NULL OR (is_contact AND notes.patient_id IS NOT NULL) AS has_stay,
    coalesce(unreadable IN ('empty', 'null_marker'), true) AS is_readable,
    doubt IS DISTINCT FROM 'order' AS order_known,
    doubt IS DISTINCT FROM 'correction' AS corrections_known,
    doubt IS DISTINCT FROM 'status' AS status_known,
    unreadable,
    notes.file,
    notes.row_number
FROM core.notes AS notes
LEFT JOIN core.stays AS stays USING (source, stay_id)
WHERE source = getvariable('source')
ORDER BY notes.file, notes.row_number
