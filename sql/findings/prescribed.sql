-- What discharge prescriptions say: each drug with its classes, and the anticoagulant with its dose. Only one that
-- falls in no stay has a `known_at`. Rivaroxaban 2.5 mg twice a day is for arteries, and no anticoagulation.
-- inputs: coded_events, list_drug_groups
-- columns: source, patient_id, stay_id, known_at, finding, value, number, code
WITH drugs AS (
    SELECT
        source, patient_id, stay_id, if(stay_id IS NULL, known_at, NULL) AS known_at,
        nullif(code, drug_class) AS code, number, coalesce(groups, []) AS groups
    FROM coded_events
    LEFT JOIN list_drug_groups ON coded_events.code = drug AND (drug = 'rivaroxaban' AND number <= 5) IS NOT true
    WHERE kind = 'prescription'
),

lists AS (
    SELECT
        source, patient_id, stay_id, known_at,
        list_distinct(flatten(list(groups))) AS taken,
        -- Of two anticoagulants, or of two doses, it is not known which one lasts.
        list(DISTINCT code) FILTER ('anticoagulant' IN groups AND code IS NOT NULL) AS anticoagulants,
        list(DISTINCT number) FILTER ('doac' IN groups AND number IS NOT NULL) AS doses,
        CASE WHEN len(anticoagulants) = 1 THEN anticoagulants[1] END AS drug,
        CASE WHEN len(doses) = 1 AND drug IS NOT NULL THEN doses[1] END AS daily_mg
    FROM drugs
    GROUP BY source, patient_id, stay_id, known_at
),

said AS (
    SELECT source, patient_id, stay_id, known_at, unnest(taken) AS finding, 'true' AS value FROM lists
    UNION ALL BY NAME
    SELECT
        source, patient_id, stay_id, known_at, drug AS code,
        unnest(['anticoagulant_drug', 'anticoagulant_daily_mg', 'discharge_drugs_listed', 'anticoagulant']) AS finding,
        unnest([
            drug, daily_mg::VARCHAR, if(stay_id IS NULL, NULL, 'true'),
            if(stay_id IS NULL OR 'anticoagulant' IN taken, NULL, 'false')
        ]) AS value
    FROM lists
)

SELECT source, patient_id, stay_id, known_at, finding, value, try_cast(value AS DOUBLE) AS number, code
FROM said
WHERE value IS NOT NULL
