-- The dated letters of the patients who may enter the cohort, and their stays that have none. `day` counts from the
-- end of the onset stay; a letter that was written late speaks of its stay, and is dated by that.
-- `baseline` letters are those that features may use: written by the end of the onset stay. That stay's first letter
-- is often finished after discharge, and counts if it is older than anything that can decide the label.
-- inputs: onsets, mart.stay_summary, mart.stay_notes
-- columns: *, day, baseline
WITH letters AS (
    SELECT
        onsets.patient_id,
        stays.stay_id,
        note_id,
        position,
        text_hash,
        part,
        stays.af_coded,
        coalesce(stays.af_reviewed, stays.af_text) AS af_read,
        stays.af_reviewed,
        began_on,
        onset_on,
        stays.stay_id = onsets.stay_id AS at_onset,
        coalesce(written_at, discharged_at, admitted_at)::DATE AS written_on,
        coalesce(admitted_at::DATE, written_on) AS visit_on,
        if(admitted_at IS NULL, written_on, least(written_on, discharged_at::DATE)) AS seen_on
    FROM onsets
    INNER JOIN mart.stay_summary AS stays
        ON stays.source = getvariable('source') AND onsets.patient_id = stays.patient_id
    LEFT JOIN mart.stay_notes AS notes ON stays.source = notes.source AND stays.stay_id = notes.stay_id
    WHERE exclusion IS NULL
)

SELECT
    * EXCLUDE (seen_on),
    if(at_onset, 0, seen_on - onset_on)::INTEGER AS day,
    written_on <= onset_on OR (
        at_onset AND written_on < onset_on + getvariable('first_day')::INTEGER
        AND written_on = min(written_on) OVER (PARTITION BY stay_id)
    ) AS baseline
FROM letters
WHERE written_on IS NOT NULL
ORDER BY patient_id, day, at_onset, stay_id, position
