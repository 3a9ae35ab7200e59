-- Each letter with its stay, or as a contact. `episode` joins the letters of one stay also where no id does.
WITH stays AS (
    SELECT
        stay_id,
        min(patient_id) AS patient_id,
        coalesce(min(admitted_at), max(discharged_at))::DATE AS first_day,
        max(discharged_at) AS discharged_at
    FROM listed_stays
    GROUP BY stay_id
),

-- A letter without a stay id finds a listed stay by its date. It may be written up to a month after discharge.
found_by_date AS (
    SELECT
        note_id,
        arg_max(stays.stay_id, (first_day, stays.stay_id)) AS found_stay
    FROM current_versions AS letters
    INNER JOIN stays USING (patient_id)
    WHERE
        letters.stay_id IS NULL
        AND coalesce(admitted_at, letters.discharged_at, written_at)::DATE
        BETWEEN first_day AND coalesce(stays.discharged_at::DATE + 31, 'infinity')
    GROUP BY note_id
),

episodes AS (
    SELECT
        letters.* REPLACE (coalesce(letters.stay_id, found_stay) AS stay_id),
        stays.patient_id AS listed_patient,
        coalesce(letters.discharged_at, stays.discharged_at) AS stay_end,
        coalesce(
            'stay ' || coalesce(letters.stay_id, found_stay),
            letters.patient_id || ' ' || coalesce(admitted_at, letters.discharged_at, written_at)::DATE,
            'letter ' || note_id
        ) AS episode
    FROM current_versions AS letters
    LEFT JOIN found_by_date USING (note_id)
    LEFT JOIN stays ON coalesce(letters.stay_id, found_stay) = stays.stay_id
),

first_letters AS (
    SELECT
        episode,
        arg_min(note_id, (place, row_number, note_id)) AS first_letter
    FROM episodes
    WHERE stay_id IS NULL AND NOT has_own_id AND note_type IS DISTINCT FROM 'consultation'
    GROUP BY episode
),

-- Beside a discharge letter, a later letter of another type is not about the stay.
typed AS (
    SELECT
        *,
        coalesce(note_type = 'consultation' OR (
            note_type = 'other' AND written_at::DATE > stay_end::DATE
            AND episode IN (SELECT episode FROM episodes AS beside WHERE beside.note_type = 'discharge')
        ), false) AS is_contact
    FROM episodes
)

SELECT
    typed.* REPLACE (
        CASE
            WHEN is_contact THEN NULL
            WHEN getvariable('lists_stays') THEN stay_id
            ELSE coalesce(stay_id, if(has_own_id, note_id, first_letter))
        END AS stay_id
    ),
    stay_id AS named_stay
FROM typed
LEFT JOIN first_letters USING (episode)
