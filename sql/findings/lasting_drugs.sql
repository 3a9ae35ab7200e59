-- Drugs that a stay's earlier letter leaves the patient on, and that no later letter lists, names or rules out as a
-- class. An addendum that stops warfarin says nothing of apixaban.
WITH further_letters AS (
    SELECT source, stay_id FROM stay_notes
    WHERE position > 1
),

letters AS (
    SELECT *
    FROM stay_notes
    SEMI JOIN further_letters USING (source, stay_id)
),

named AS (
    SELECT source, stay_id, position, concept, drug, status
    FROM letters
    INNER JOIN evidence USING (language, text_hash)
    WHERE drug IS NOT NULL
),

overruling AS (
    SELECT source, stay_id, position, concept, drug FROM named
    UNION ALL BY NAME
    SELECT source, stay_id, position
    FROM letters
    INNER JOIN readings USING (language, text_hash)
    WHERE discharge_drugs_listed OR no_anticoagulant_reason IS NOT NULL
)

SELECT
    source,
    stay_id,
    bool_or(concept IN ('vka', 'doac')) AS anticoagulant,
    bool_or(starts_with(concept, 'class_')) AS antiarrhythmic,
    bool_or(concept = 'class_ic') AS class_ic
FROM named AS taken
ANTI JOIN overruling AS later
    ON
        taken.source = later.source AND taken.stay_id = later.stay_id AND taken.position < later.position
        AND (later.drug IS NULL OR later.drug IN (taken.drug, taken.concept, 'anticoagulant'))
WHERE status = 'active' AND drug <> concept
GROUP BY source, stay_id
