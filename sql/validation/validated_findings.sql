-- The findings whose reading is validated, where the letters alone give them. No row means that they do not say so.
-- inputs: findings, list_scores
-- columns: source, stay_id, given
WITH written AS (
    SELECT source, stay_id, finding, arg_min(value, precedence) AS answer
    FROM findings
    WHERE origin IN ('text', 'model') AND (value = 'true' OR finding IN ('af', 'af_type', 'score'))
    GROUP BY source, stay_id, finding
)

SELECT
    source, stay_id,
    flatten(list(list_distinct([
        CASE WHEN answer = 'true' THEN finding END,
        CASE WHEN finding = 'af_type' AND answer = 'permanent' THEN 'permanent_af' END,
        CASE WHEN finding = 'score' AND answer NOT IN ('none', 'va') THEN 'score_stated' END,
        CASE WHEN finding = 'score' AND low >= 2 THEN 'score_2_or_more' END
    ]))) AS given
FROM written
LEFT JOIN list_scores ON answer = label
GROUP BY source, stay_id
