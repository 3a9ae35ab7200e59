-- Each loaded row of a letter or a stay, with a hash of all that the core tables take from it but its file's `place`.
-- A row without the ids that tell its stay is compared with all others, so it `reaches_all`.
SELECT
    note_id,
    coalesce(stay_id, note_id) AS stay_id,
    patient_id,
    place,
    hash(hash(getvariable('core_version'), letters, series, arrival, written_at <= current_date + 1)) AS hash,
    NOT has_own_id AND stay_id IS NULL
    AND (patient_id IS NULL OR coalesce(admitted_at, discharged_at, written_at) IS NULL) AS reaches_all
FROM loaded.letters AS letters
INNER JOIN letter_files
    ON letters.file = letter_files.file AND letters.delivery IS NOT DISTINCT FROM letter_files.delivery
LEFT JOIN state.deliveries AS deliveries
    ON letters.source = deliveries.source AND letters.delivery = deliveries.delivery
WHERE letters.source = getvariable('source')
UNION ALL BY NAME
SELECT
    stay_id, patient_id, place, hash(hash(getvariable('core_version'), stays)) AS hash, stay_id IS NULL AS reaches_all
FROM loaded.stays
INNER JOIN stay_files USING (file)
WHERE source = getvariable('source')
