SELECT
    conflicting,
    stays.stay_id IS NOT NULL OR (is_contact AND notes.patient_id IS NOT NULL) AS has_stay,
    coalesce(unreadable IN ('empty', 'null_marker'), true) AS is_readable,
    coalesce(doubt, '') <> 'order' AS order_known,
    coalesce(doubt, '') <> 'correction' AS corrections_known,
    coalesce(doubt, '') <> 'status' AS status_known,
    unreadable,
    notes.file,
    notes.row_number
FROM core.notes AS notes
LEFT JOIN core.stays AS stays USING (source, stay_id)
WHERE source = getvariable('source')
