-- What a load does to the letters that were there: the share that it removes, of the source or of any one file, and
-- whether it brings anything new. A letter whose id now holds another patient's or stay's other text
-- is removed too.
WITH before AS (
    SELECT
        note_id,
        coalesce(patient_id, stay_id, note_id) AS owner,
        text_hash,
        file
    FROM core.notes
    WHERE source = getvariable('source')
),

expected AS (
    SELECT * FROM before
    UNION ALL
    SELECT
        note_id,
        coalesce(patient_id, stay_id, note_id) AS owner,
        text_hash,
        file
    FROM loaded.letters
    WHERE
        source = getvariable('source') AND NOT retired AND file IN (SELECT unnest(getvariable('files_read')))
        AND note_id NOT IN (SELECT note_id FROM before)
),

fates AS (
    SELECT
        expected.file,
        before_load.note_id IS NOT NULL AS was_loaded,
        if(
            now.note_id IS NULL, is_touched_note(note_id),
            NOT list_contains([now.patient_id, now.stay_patient, now.named_stay, now.stay_id, note_id], expected.owner)
            AND now.text_hash <> expected.text_hash
        ) AS removed
    FROM expected
    LEFT JOIN current_letters AS now USING (note_id)
    LEFT JOIN before AS before_load USING (note_id)
),

shares AS (
    SELECT avg(removed::INTEGER) AS share
    FROM fates
    GROUP BY was_loaded, CASE WHEN getvariable('by_file') THEN file END
)

SELECT
    (SELECT max(share) FROM shares) AS share_removed,
    EXISTS (FROM current_letters ANTI JOIN before USING (note_id, text_hash) WHERE left_out IS NULL) AS brought_news
