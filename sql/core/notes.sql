-- Letters of one stay are ordered by their date, then by the number in their id, then by their place in the files.
SELECT
    note_id,
    stay_id,
    patient_id,
    coalesce(written_at, discharged_at) AS written_at,
    row_number() OVER (
        PARTITION BY stay_id
        ORDER BY
            coalesce(written_at, discharged_at) NULLS LAST,
            coalesce(sequence, try_cast(regexp_extract(note_id, '^\D*(?:\d+[\W_])*(\d+)$', 1) AS BIGINT)),
            modified_ns,
            file,
            row_number
    ) AS position,
    text_hash,
    file,
    row_number,
    conflicting,
    false AS is_contact,
    text_hash AS delivered_hash
FROM current_letters
