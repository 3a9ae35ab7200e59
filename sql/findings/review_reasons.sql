-- Every reason for a person to look at a stay, with the `field` whose decision settles it. Weight 1 is the weightiest.
-- inputs: stay_summary, findings, decisions
-- columns: source, stay_id, weight, reason, field
-- kept: private
WITH doubts AS (
    SELECT
        source, stay_id,
        list(finding) FILTER (value = 'true') AS has,
        max(value) FILTER (finding = 'score' AND origin = 'text' AND value NOT IN ('blank', 'va')) AS rules_score
    FROM findings
    WHERE ends_with(finding, '_conflict') OR finding = 'score'
    GROUP BY source, stay_id
),

contradicted AS (
    SELECT source, stay_id
    FROM findings
    WHERE starts_with(finding, 'anticoagulant') AND origin IN ('text', 'prescription')
    GROUP BY source, stay_id, finding
    HAVING count(DISTINCT coalesce(number::VARCHAR, value)) > 1
),

reasons AS (
    SELECT
        source, stay_id,
        unnest(list_filter([  -- noqa: AL03
            review_reason(2, 'af_conflict', 'af', 'af_conflict' IN has),
            review_reason(3, 'model_disagrees', 'af', af_model <> af_rules),
            review_reason(4, 'af_uncertain', 'af', af_uncertain),
            review_reason(5, 'codes_disagree', 'af', af_coded <> af_text),
            review_reason(6, 'score_conflict', 'score', af AND 'score_conflict' IN has),
            review_reason(7, 'score_readers_disagree', 'score', af AND model_score <> coalesce(rules_score, 'none')),
            review_reason(8, 'anticoagulant_conflict', 'anticoagulant', af AND 'anticoagulant_conflict' IN has),
            review_reason(9, 'prescription_conflict', 'anticoagulant', af AND prescription_conflict),
            review_reason(10, 'type_readers_disagree', 'af_type', af AND model_type <> rules_type)
        ], LAMBDA each: each.applies), recursive := true)
    FROM stay_summary
    LEFT JOIN doubts USING (source, stay_id)
    LEFT JOIN (SELECT DISTINCT *, true AS prescription_conflict FROM contradicted) USING (source, stay_id)
    UNION ALL
    SELECT source, stay_id, 11 AS weight, substr(finding, 7) AS reason, value AS field, true AS applies
    FROM findings
    INNER JOIN stay_summary USING (source, stay_id)
    WHERE
        starts_with(finding, 'doubt_') AND (af OR reason = 'other_language' OR (value = 'af' AND reason LIKE 'af%'))
        -- Conflicts are above, and the stay's computed score knows more than one letter's.
        AND reason NOT IN ('af_conflict', 'score_conflict', 'anticoagulant_conflict', 'score_differs')
)

SELECT reasons.* EXCLUDE (applies) FROM reasons
ANTI JOIN (SELECT source, stay_id, finding AS field FROM findings WHERE origin = 'review')
    USING (source, stay_id, field)
UNION ALL
SELECT source, stay_id, 1 AS weight, 'letter_changed' AS reason, field
FROM decisions
INNER JOIN stay_summary USING (source, stay_id)
WHERE decisions.letters_hash <> stay_summary.letters_hash AND field <> 'coding' AND NOT starts_with(field, 'gap_')
