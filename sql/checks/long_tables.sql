-- For each file of a long table: its rows that name nobody who has a stay, and its dated rows that fall in no stay.
-- Old diagnoses and outpatient results are expected outside stays; a discharge prescription is not.
WITH records AS (
    SELECT source, file, patient_id, stay_id, recorded_at, false AS needs_a_stay FROM core.diagnoses
    UNION ALL
    SELECT source, file, patient_id, stay_id, recorded_at, false AS needs_a_stay FROM core.procedures
    UNION ALL
    SELECT source, file, patient_id, stay_id, recorded_at, false AS needs_a_stay FROM core.labs
    UNION ALL
    SELECT source, file, patient_id, stay_id, recorded_at, false AS needs_a_stay FROM core.medications
    UNION ALL
    SELECT source, file, patient_id, stay_id, recorded_at, true AS needs_a_stay FROM core.discharge_medications
),

keys AS (
    SELECT
        file,
        patient_id,
        stay_id,
        CASE WHEN stay_id IS NULL THEN recorded_at::DATE END AS day,
        needs_a_stay,
        count(*) AS size
    FROM records
    WHERE source = getvariable('source') AND file IS NOT NULL
    GROUP BY ALL
),

stays AS (
    SELECT * FROM core.stays
    WHERE source = getvariable('source')
),

fates AS (
    SELECT
        file,
        size,
        needs_a_stay,
        if(stay_id IS NULL, patient_id IN (SELECT patient_id FROM stays), stay_id IN (SELECT stay_id FROM stays))
            AS is_known,
        stay_id IS NOT NULL OR EXISTS (
            FROM stays
            WHERE
                stays.patient_id = keys.patient_id
                AND day BETWEEN coalesce(admitted_at, discharged_at)::DATE - 1 AND discharged_at::DATE
        ) AS is_in_a_stay
    FROM keys
)

SELECT
    file,
    coalesce(sum(size) FILTER (is_known IS NOT true), 0)::BIGINT AS unknown_rows,
    coalesce(sum(size) FILTER (is_known AND NOT is_in_a_stay), 0)::BIGINT AS rows_outside,
    sum(size)::BIGINT AS rows_in_all,
    rows_outside / rows_in_all <= if(bool_or(needs_a_stay), 0, 0.8) AS falls_in_stays
FROM fates
GROUP BY file
ORDER BY file
