-- Each letter, with why it is `left_out`, and any `doubt` about its version.
WITH live AS (
    SELECT
        * REPLACE (coalesce(note_type, 'discharge') AS note_type),
        coalesce(note_status = 'draft', false) AS is_draft
    FROM placed_letters
    WHERE NOT is_cancelled
),

-- A draft that ends later than the final letter is that of the next ward.
finished_drafts AS (
    SELECT DISTINCT
        drafts.note_id,
        true AS is_finished
    FROM live AS drafts
    INNER JOIN live AS finals USING (episode, note_type)
    WHERE drafts.is_draft AND NOT finals.is_draft AND (drafts.discharged_at > finals.discharged_at) IS NOT true
),

-- Without ids, a higher version corrects a letter. So does one of the same dates in a later file, unless it is too
-- short to be more than an addition.
followed AS (
    SELECT
        old.note_id,
        bool_or(new.version > old.version) AS has_higher_version,
        bool_or(
            new.discharged_at IS NOT DISTINCT FROM old.discharged_at
            AND new.written_at::DATE IS NOT DISTINCT FROM old.written_at::DATE
            AND coalesce(new.written_at, new.discharged_at) IS NOT NULL
            AND 2 * new.delivered_length > old.delivered_length AND (old.is_draft OR NOT new.is_draft)
        ) AS seems_corrected
    FROM live AS old
    INNER JOIN live AS new USING (episode, note_type)
    WHERE
        NOT old.has_own_id AND NOT new.has_own_id
        AND coalesce(nullif(sign(new.version - old.version), 0), new.place - old.place) > 0
    GROUP BY old.note_id
),

guessed AS (
    SELECT episode
    FROM live
    INNER JOIN followed USING (note_id)
    WHERE has_higher_version IS NOT true AND NOT is_draft
),

-- Of letters that name nothing, one in a later file may correct any earlier one.
nameless AS (
    SELECT note_id
    FROM live
    WHERE NOT has_own_id AND episode = 'letter ' || note_id
    QUALIFY place > min(place) OVER ()
),

patients_of_stays AS (
    SELECT
        stay_id AS named_stay,
        min(patient_id) AS stay_patient
    FROM live
    WHERE stay_id IN (SELECT named_stay FROM placed_letters WHERE is_contact AND patient_id IS NULL)
    GROUP BY stay_id
)

SELECT
    placed_letters.* EXCLUDE (listed_patient),
    coalesce(listed_patient, stay_patient, CASE WHEN is_contact THEN named_stay END) AS stay_patient,
    CASE
        WHEN is_cancelled THEN 'cancelled'
        WHEN is_finished OR has_higher_version OR seems_corrected THEN 'superseded'
    END AS left_out,
    CASE
        WHEN order_is_doubtful THEN 'order'
        WHEN left_out IS NOT NULL THEN NULL
        WHEN note_id IN (SELECT note_id FROM nameless) OR episode IN (SELECT episode FROM guessed)
            THEN 'correction'
        WHEN note_status = 'unknown' THEN 'status'
    END AS doubt
FROM placed_letters
LEFT JOIN finished_drafts USING (note_id)
LEFT JOIN followed USING (note_id)
LEFT JOIN patients_of_stays USING (named_stay)
