-- Letters of one stay are ordered by their date, then by the number in their id, then by their place in the files.
SELECT
    note_id,
    stay_id,
    coalesce(patient_id, stay_patient) AS patient_id,
    coalesce(written_at, stay_end) AS written_at,
    row_number() OVER (
        PARTITION BY stay_id, if(stay_id IS NULL, note_id, NULL)
        ORDER BY
            coalesce(written_at, stay_end) NULLS LAST,
            coalesce(sequence, CASE
                WHEN has_own_id AND file <> note_id
                    THEN try_cast(regexp_extract(note_id, '^\D*(?:\d+[\W_])*(\d+)$', 1) AS BIGINT)
            END),
            place,
            row_number,
            note_id
    ) AS position,
    text_hash,
    file,
    row_number,
    conflicting,
    is_contact,
    delivered_hash,
    delivered_length,
    format,
    unreadable,
    document,
    doubt
FROM current_letters
WHERE left_out IS NULL
