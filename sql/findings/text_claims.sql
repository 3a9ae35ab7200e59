-- What a stay's letters say together: for each finding the weightiest statement, and among equals the last, so that
-- silence never overrides. A drug lasts until a later letter lists all drugs, or speaks of it or of its whole class:
-- an addendum that stops warfarin says nothing of apixaban.
-- inputs: stay_notes, letter_findings, readings
-- columns: source, stay_id, finding, value, number, note_id, start, end, code
-- kept: view
WITH several AS (
    SELECT source, stay_id FROM stay_notes
    GROUP BY source, stay_id
    HAVING count(*) > 1
),

said AS (
    SELECT source, stay_id, note_id, position, letter_findings.*
    FROM stay_notes
    SEMI JOIN several USING (source, stay_id)
    INNER JOIN letter_findings USING (text_id)
),

later AS (
    SELECT source, stay_id, position, if(finding = 'no_anticoagulant_reason', 'anticoagulant', drug) AS speaks_of
    FROM said
    WHERE drug IS NOT NULL OR finding IN ('discharge_drugs_listed', 'no_anticoagulant_reason')
),

standing AS (
    SELECT said.*
    FROM said
    ANTI JOIN later
        ON
            said.source = later.source AND said.stay_id = later.stay_id AND said.position < later.position
            AND drug IS NOT NULL
            AND (speaks_of IS NULL OR speaks_of IN (drug, drug_class) OR speaks_of = oral_class(drug_class))
    UNION ALL BY NAME
    SELECT source, stay_id, 'score_conflict' AS finding, 'true' AS value
    FROM stay_notes
    INNER JOIN readings USING (source, note_id)
    SEMI JOIN several USING (source, stay_id)
    GROUP BY source, stay_id
    HAVING max(greatest(score_min, stated_va)) > min(least(score_max, stated_va + 1))
),

decided AS (
    SELECT source, stay_id, finding, value, number, note_id, start, "end", code
    FROM standing
    QUALIFY row_number() OVER (PARTITION BY source, stay_id, finding ORDER BY weight DESC, position DESC, start ASC) = 1
)

SELECT * FROM decided
UNION ALL
-- Most stays have one letter, and so nothing to weigh.
SELECT source, stay_id, finding, value, number, note_id, start, "end", code
FROM stay_notes
ANTI JOIN several USING (source, stay_id)
INNER JOIN letter_findings USING (text_id)
WHERE is_first
