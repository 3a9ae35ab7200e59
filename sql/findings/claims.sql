-- All that is said of the cohort's stays before any review: one row a stay, finding and origin. A claim that is not
-- `admitted` never counts: the rules' where a model overrules them, and a model's score, which only asks for review.
-- inputs: candidates, text_claims, model_claims, code_claims, record_claims
-- columns: source, stay_id, finding, value, number, note_id, start, end, code, origin, admitted, coded_in
-- kept: view
WITH said AS (
    SELECT text_claims.*, 'text' AS origin, overrules IS NOT true AS admitted
    FROM text_claims
    LEFT JOIN (SELECT * FROM model_claims WHERE finding <> 'score') USING (source, stay_id, finding)
    UNION ALL BY NAME
    SELECT * EXCLUDE (overrules), 'model' AS origin, finding <> 'score' AS admitted FROM model_claims
    UNION ALL BY NAME
    SELECT *, 'code' AS origin, true AS admitted FROM code_claims
    UNION ALL BY NAME
    SELECT *, true AS admitted FROM record_claims
)

SELECT said.* FROM said
SEMI JOIN (SELECT * FROM candidates WHERE left_out IS NULL) USING (source, stay_id)
WHERE value IS NOT NULL
