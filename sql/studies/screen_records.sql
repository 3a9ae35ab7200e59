-- The kinds of coded record that each patient has, and when. A coded stay without procedures had none, provided
-- that its source records procedures at all.
-- inputs: screen_coded, core.stays
-- columns: patient_id, stay_id, kind, recorded
WITH coded AS MATERIALIZED (
    SELECT DISTINCT
        patient_id,
        stay_id,
        kind,
        recorded_at::DATE AS recorded
    FROM screen_coded
    WHERE kind IN getvariable('kinds')
)

SELECT * FROM coded
UNION ALL
SELECT
    patient_id,
    stay_id,
    kind || '_procedures' AS kind,
    recorded
FROM coded
WHERE kind || '_procedures' IN (SELECT DISTINCT recorded_kinds.kind FROM coded AS recorded_kinds)
UNION ALL
SELECT
    patient_id,
    stay_id,
    unnest(if(af_label IS NULL, ['stay'], ['stay', 'af_label'])) AS kind,
    coalesce(discharged_at, admitted_at)::DATE AS recorded
FROM core.stays
WHERE source = getvariable('source')
