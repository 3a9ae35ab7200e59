-- What the coded tables held on each patient by the end of the onset stay: codes of any age, the last result of each
-- test, and drug classes. `day` is 0 throughout that stay, and negative before it. A code is as old as its stay,
-- whenever the coder wrote it; a result or an order is as old as its own date.
WITH records AS (
    SELECT
        source,
        patient_id,
        stay_id,
        recorded_at,
        'value' AS kind,
        test AS concept,
        value
    FROM core.labs
    UNION ALL
    SELECT
        source,
        patient_id,
        stay_id,
        recorded_at,
        'drug' AS kind,
        drug_class AS concept,
        1 AS value
    FROM core.medications
),

dated AS (
    SELECT
        coalesce(records.patient_id, stays.patient_id) AS patient_id,
        coalesce(recorded_at, discharged_at, admitted_at) AS known_at,
        kind,
        concept,
        value
    FROM records
    LEFT JOIN core.stays AS stays USING (source, stay_id)
    WHERE source = getvariable('source')
    UNION ALL
    SELECT
        patient_id,
        known_at,
        'flag' AS kind,
        concept,
        1 AS value
    FROM coded_concepts
    WHERE source = getvariable('source')
)

SELECT
    patient_id,
    kind,
    concept,
    arg_max(value, (known_at, value))::DOUBLE AS value,
    max(if(known_at::DATE >= began_on - 1, 0, known_at::DATE - onset_on))::INTEGER AS day
FROM dated
INNER JOIN onsets USING (patient_id)
WHERE exclusion IS NULL AND known_at::DATE <= onset_on
GROUP BY patient_id, kind, concept
