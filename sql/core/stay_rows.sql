-- Every row that tells of a stay; a higher `precedence` goes first. The table of stays goes before the letters.
-- A cancelled letter does not cancel the stay that it names, so the last one speaks where nothing else does.
WITH from_letters AS (
    SELECT
        letters.*,
        coalesce(position, row_number() OVER (
            PARTITION BY letters.stay_id ORDER BY letters.written_at, place, letters.row_number, note_id
        )) AS precedence
    FROM current_letters AS letters
    LEFT JOIN core.notes USING (source, note_id)
    WHERE
        letters.stay_id IS NOT NULL
        AND (NOT getvariable('lists_stays') OR letters.stay_id IN (SELECT stay_id FROM listed_stays))
        AND (left_out IS NULL OR (
            left_out = 'cancelled' AND named_stay IS NOT NULL AND NOT getvariable('lists_stays')
            AND letters.stay_id NOT IN (
                SELECT stay_id FROM current_letters WHERE left_out IS NULL AND stay_id IS NOT NULL
            )
        ))
)

SELECT
    * EXCLUDE (source),
    true AS is_listed,
    row_number + 1e9::BIGINT AS precedence
FROM listed_stays
UNION ALL BY NAME
SELECT
    file, row_number, stay_id, patient_id, admitted_at, discharged_at, written_at, age, sex, department, died, died_on,
    af_label, icd_codes, procedure_codes, weight_kg, groups, precedence,
    false AS is_listed
FROM from_letters
