-- What the coded tables held on each patient by the end of the onset stay: codes of any age, the last result of each
-- test, and drug classes. `day` is 0 throughout that stay, and negative before it. A code is as old as its stay,
-- whenever the coder wrote it; a result or an order is as old as its own date.
-- inputs: coded_events, coded_concepts, onsets
-- columns: patient_id, kind, concept, value, day
WITH dated AS (
    SELECT
        patient_id,
        coalesce(recorded_at, known_at) AS known_at,
        if(kind = 'lab', 'value', 'drug') AS kind,
        coalesce(drug_class, code) AS concept,
        if(kind = 'lab', number, 1) AS value
    FROM coded_events
    WHERE source = getvariable('source') AND kind IN ('lab', 'medication')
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
