-- A letter without an id gets the hash of its text, and its occurrence number in the file. Where the row names a
-- patient, a stay or a date, they join the hash: two patients can get the same standard letter.
WITH keyed AS (
    SELECT
        *,
        CASE
            WHEN has_own_id THEN NULL
            WHEN coalesce(patient_id, stay_id) IS NULL AND coalesce(discharged_at, written_at) IS NULL THEN text_hash
            ELSE sha1(concat_ws('/', text_hash, patient_id, stay_id, coalesce(discharged_at, written_at)::DATE))
        END AS identity_hash
    FROM file_rows
)

SELECT
    keyed.* EXCLUDE (identity_hash, source, retired, note_id),
    getvariable('source') AS source,
    false AS retired,
    coalesce(
        note_id,
        left(identity_hash, 16) || '-' || row_number() OVER (
            -- Rows that give one patient's letter another code each are the same occurrence.
            PARTITION BY file, identity_hash, if(coalesce(patient_id, stay_id) IS NULL, NULL, icd_codes)
            ORDER BY row_number
        )
    ) AS note_id
FROM keyed
