-- The coded facts about the concepts that the criteria name. `list_codes` has each concept's codes, where _ is any
-- one character. `position` orders the facts of a day, after its notes.
-- inputs: screen_coded, list_codes, core.stays, mart.scores
-- columns: *, recorded, position, lowest, highest
WITH used AS (
    SELECT DISTINCT
        kind,
        item
    FROM screen_coded
    WHERE starts_with(kind, 'icd')
),

codes AS (
    SELECT DISTINCT
        used.kind,
        item,
        concept,
        if(history, 'past', NULL) AS time
    FROM used
    INNER JOIN list_codes
        ON
            used.kind = 'icd' || icd_version || if(list_codes.kind = 'procedure', '_procedures', '')
            AND left(item, 1) = left(prefix, 1) AND item LIKE prefix || '%'
),

stays AS (
    SELECT
        own.*,
        coalesce(discharged_at, admitted_at) AS recorded_at,
        computed_score,
        computed_va
    FROM core.stays AS own
    LEFT JOIN mart.scores USING (source, stay_id)
    WHERE source = getvariable('source')
),

facts AS (
    SELECT
        patient_id,
        stay_id,
        recorded_at,
        kind,
        concept,
        time,
        item AS code
    FROM screen_coded INNER JOIN codes USING (kind, item)
    UNION ALL BY NAME
    SELECT
        patient_id,
        stay_id,
        recorded_at,
        kind,
        item AS concept,
        drug AS value,
        drug AS code,
        number
    FROM screen_coded
    WHERE kind IN ('medication', 'lab')
    UNION ALL BY NAME
    SELECT
        patient_id,
        stay_id,
        recorded_at,
        'af_label' AS kind,
        'af' AS concept
    FROM stays
    WHERE af_label
    UNION ALL BY NAME
    SELECT
        patient_id,
        stay_id,
        recorded_at,
        'stay' AS kind,
        'sex' AS concept,
        sex AS value
    FROM stays
    WHERE sex > ''
    UNION ALL BY NAME
    SELECT
        patient_id,
        stay_id,
        recorded_at,
        'stay' AS kind,
        unnest(['age', 'computed_score', 'computed_va']) AS concept,
        unnest([if(age BETWEEN 0 AND 120, age, NULL), computed_score, computed_va]) AS number
    FROM stays
)

SELECT
    * EXCLUDE (recorded_at),
    recorded_at::DATE AS recorded,
    1000 + epoch(recorded_at::TIME) AS position,
    number AS lowest,
    number AS highest
FROM facts
WHERE concept IN getvariable('concepts')
