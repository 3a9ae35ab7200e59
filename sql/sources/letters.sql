-- A letter without an id gets the hash of its text, and its occurrence number in the file. Where the row names a
-- patient, a stay or a date, they join the hash: two patients can get the same standard letter.
-- `delivery` is a hash of all that a file says, by which it is known when it is sent again.
WITH keyed AS (
    SELECT
        *,
        CASE
            WHEN has_own_id THEN NULL
            WHEN delivered_length IS NULL AND document IS NOT NULL THEN sha256(getvariable('key') || document)
            WHEN coalesce(patient_id, stay_id) IS NULL AND coalesce(discharged_at, written_at) IS NULL
                THEN delivered_hash
            ELSE sha1(concat_ws('/', delivered_hash, patient_id, stay_id, coalesce(discharged_at, written_at)::DATE))
        END AS identity_hash
    FROM file_rows
),

deliveries AS (
    SELECT
        file,
        sum(md5_number(concat_ws(
            '/', note_id, delivered_hash, document, stay_id, patient_id, admitted_at, discharged_at, written_at, age,
            sex, department, died, died_on, af_label, icd_codes, procedure_codes, weight_kg, groups, note_type,
            note_status, version
        )) >> 64)::VARCHAR AS content
    FROM file_rows
    WHERE getvariable('can_be_resent')
    GROUP BY file
)

SELECT
    keyed.* EXCLUDE (identity_hash, source, retired, note_id, delivery),
    getvariable('source') AS source,
    false AS retired,
    content AS delivery,
    coalesce(
        note_id,
        left(identity_hash, 16) || '-' || row_number() OVER (
            -- Rows that give one patient's letter another code each are the same occurrence.
            PARTITION BY
                file, identity_hash, note_status, version,
                if(coalesce(patient_id, stay_id) IS NULL, NULL, (icd_codes, procedure_codes))
            ORDER BY row_number
        )
    ) AS note_id
FROM keyed
LEFT JOIN deliveries USING (file)
