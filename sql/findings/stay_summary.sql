-- One row for each stay of the cohort: who, when and where, and what each reader says of its AF.
-- inputs: candidates, findings
-- columns: *, af, af_reviewed, af_rules, af_model, af_probability, af_text, af_type, rules_type, model_type,
--   type_reviewed, model_score, af_uncertain, age, sex, died
-- kept: private
WITH said AS (
    SELECT
        source, stay_id,
        max(value) FILTER (finding = 'af' AND counts)::BOOLEAN AS af,
        max(value) FILTER (finding = 'af' AND origin = 'review')::BOOLEAN AS af_reviewed,
        max(value) FILTER (finding = 'af' AND origin = 'text')::BOOLEAN AS af_rules,
        max(value) FILTER (finding = 'af' AND origin = 'model')::BOOLEAN AS af_model,
        max(number) FILTER (finding = 'af' AND origin = 'model') AS af_probability,
        arg_min(value, precedence) FILTER (finding = 'af' AND origin IN ('text', 'model'))::BOOLEAN AS af_text,
        CASE WHEN af THEN coalesce(max(value) FILTER (finding = 'af_type' AND counts), 'unspecified') END AS af_type,
        nullif(max(value) FILTER (finding = 'af_type' AND origin = 'text'), 'unspecified') AS rules_type,
        max(value) FILTER (finding = 'af_type' AND origin = 'model') AS model_type,
        max(value) FILTER (finding = 'af_type' AND origin = 'review') AS type_reviewed,
        max(value) FILTER (finding = 'score' AND origin = 'model') AS model_score,
        bool_or(finding = 'af_uncertain') AND NOT af_rules AS af_uncertain,
        max(number) FILTER (finding = 'age' AND counts)::INTEGER AS age,
        max(value) FILTER (finding = 'sex' AND counts) AS sex,
        max(value) FILTER (finding = 'died' AND counts)::BOOLEAN AS died
    FROM findings
    WHERE finding IN ('af', 'af_type', 'score', 'af_uncertain', 'age', 'sex', 'died')
    GROUP BY source, stay_id
)

SELECT * EXCLUDE (left_out, record_died, record_hospice)
FROM candidates
LEFT JOIN said USING (source, stay_id)
WHERE left_out IS NULL
