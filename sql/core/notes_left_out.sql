SELECT note_id, coalesce(stay_id, note_id) AS stay_id, patient_id, left_out AS step, 1 AS notes
FROM current_letters
WHERE left_out IS NOT NULL
UNION ALL
SELECT note_id, coalesce(stay_id, note_id) AS stay_id, patient_id, 'repeated' AS step, size - 1 AS notes
FROM current_letters
INNER JOIN (
    SELECT note_id, count(*) AS size FROM loaded.letters
    WHERE source = getvariable('source') AND is_touched_note(note_id)
    GROUP BY note_id
) USING (note_id)
WHERE size > 1
