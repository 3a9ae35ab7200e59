-- The other rows that share a letter, a stay or a patient with a touched one. A missing patient is the stay itself.
SELECT note_id, stay_id, patient_id, hash
FROM row_hashes
WHERE
    (
        note_id IN (SELECT note_id FROM touched) OR stay_id IN (SELECT stay_id FROM touched)
        OR coalesce(patient_id, stay_id) IN (SELECT coalesce(patient_id, stay_id) FROM touched)
    )
    AND hash NOT IN (SELECT hash FROM touched)
