-- One row for each letter. Of its versions, the data choose: the higher version, a final before a draft, the later
-- date, and a cancellation. Where they do not, the later arrival wins, and then the later file.
-- Rows of one file may repeat a letter to give it another code; those that differ in more are `conflicting`.
WITH versions AS (
    SELECT
        letters.*,
        place,
        series,
        if(has_own_id AND getvariable('keeps_letters'), coalesce(arrival, 0), 0) AS arrival,
        coalesce(note_status = 'cancelled', false) AS is_cancelled,
        {
            'version': coalesce(version, if(is_cancelled, 'infinity', '-1')::DOUBLE),
            'is_final': note_status IS DISTINCT FROM 'draft',
            'written_at': CASE
                WHEN written_at <= current_date + 1 THEN written_at
                ELSE if(is_cancelled, 'infinity', '-infinity')::TIMESTAMP
            END,
            'is_cancelled': is_cancelled
        } AS standing
    FROM loaded.letters AS letters
    INNER JOIN letter_files
        ON letters.file = letter_files.file AND letters.delivery IS NOT DISTINCT FROM letter_files.delivery
    LEFT JOIN state.deliveries AS deliveries
        ON letters.source = deliveries.source AND letters.delivery = deliveries.delivery
    WHERE letters.source = getvariable('source') AND is_touched_note(note_id)
),

repeated_ids AS (
    SELECT note_id
    FROM versions
    GROUP BY note_id
    HAVING count(*) > 1
),

rivals AS (
    SELECT
        *,
        rank() OVER (PARTITION BY note_id ORDER BY standing DESC, arrival DESC, place DESC, file DESC, retired ASC) = 1
            AS wins
    FROM versions
    SEMI JOIN repeated_ids USING (note_id)
),

winners AS (
    SELECT
        * REPLACE (
            string_agg(icd_codes, ' ') OVER letter AS icd_codes,
            string_agg(procedure_codes, ' ') OVER letter AS procedure_codes
        ),
        count(DISTINCT row(
            text_hash, document, stay_id, patient_id, discharged_at, age, sex, department, died, af_label
        )) OVER letter > 1 AS conflicting
    FROM rivals
    WHERE wins
    WINDOW letter AS (PARTITION BY note_id)
    QUALIFY row_number = min(row_number) OVER letter
),

doubted AS (
    SELECT DISTINCT winners.note_id
    FROM winners
    INNER JOIN rivals AS losers USING (note_id, standing)
    WHERE
        NOT losers.wins AND NOT losers.retired AND losers.text_hash <> winners.text_hash
        AND NOT (winners.place > losers.place AND (winners.arrival > losers.arrival OR winners.series = losers.series))
)

SELECT
    * EXCLUDE (standing, series),
    false AS conflicting,
    false AS order_is_doubtful
FROM versions
ANTI JOIN repeated_ids USING (note_id)
UNION ALL BY NAME
SELECT
    * EXCLUDE (standing, series, wins),
    note_id IN (SELECT note_id FROM doubted) AS order_is_doubtful
FROM winners
