-- All that is said of the cohort's stays before any review: one row a stay, finding and origin. A claim that is not
-- `admitted` never counts: the rules' where a model overrules them, and a model's score, which only asks for review.
-- inputs: candidates, coded_events, text_claims, model_claims, code_claims
-- columns: source, stay_id, finding, value, number, note_id, start, end, origin, admitted, code, coded_in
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
    SELECT
        source, stay_id, 'record' AS origin, true AS admitted,
        unnest(['age', 'sex', 'died', 'hospice']) AS finding,
        unnest([record_age::VARCHAR, record_sex, record_died::VARCHAR, record_hospice::VARCHAR]) AS value,
        unnest([record_age]) AS number
    FROM candidates
    UNION ALL BY NAME
    SELECT DISTINCT source, stay_id, 'lab' AS origin, true AS admitted, 'creatinine_measured' AS finding, 'true' AS value
    FROM coded_events
    WHERE kind = 'lab' AND code = 'creatinine'
)

SELECT said.* FROM said
SEMI JOIN (SELECT * FROM candidates WHERE left_out IS NULL) USING (source, stay_id)
WHERE value IS NOT NULL
