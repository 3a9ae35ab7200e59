-- Each letter as the file that was written last has it. Rows of that file may repeat a letter to give it another
-- code; rows that differ in anything else are `conflicting`, which a data check refuses.
WITH latest AS (
    SELECT *
    FROM loaded.letters
    WHERE source = getvariable('source')
    QUALIFY rank() OVER (PARTITION BY note_id ORDER BY modified_ns DESC, retired ASC, file DESC) = 1
),

repeated_ids AS (
    SELECT note_id
    FROM latest
    GROUP BY note_id
    HAVING count(*) > 1
),

repeats AS (
    SELECT
        note_id,
        min(row_number) AS first_row,
        string_agg(icd_codes, ' ') AS all_codes,
        count(DISTINCT row(text_hash, stay_id, patient_id, discharged_at, age, sex, department, died, af_label)) > 1
            AS conflicting
    FROM latest
    SEMI JOIN repeated_ids USING (note_id)
    GROUP BY note_id
)

SELECT
    latest.* EXCLUDE (stay_id, icd_codes),
    CASE WHEN getvariable('lists_stays') THEN stay_id ELSE coalesce(stay_id, note_id) END AS stay_id,
    coalesce(all_codes, icd_codes) AS icd_codes,
    coalesce(conflicting, false) AS conflicting
FROM latest
LEFT JOIN repeats USING (note_id)
WHERE first_row IS NULL OR row_number = first_row
