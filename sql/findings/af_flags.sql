-- Each stay's AF answer, and why a person should look at it. `review_reason` is the weightiest of the reasons.
SELECT
    source,
    stay_id,
    af,
    CASE
        WHEN af_reviewed IS NOT NULL THEN 'review'
        ELSE basis(af_coded = af, af_text = af)
    END AS basis,
    af_coded,
    af_text,
    af_probability,
    af_type,
    CASE
        WHEN letter_changed THEN 'letter_changed'
        WHEN af_reviewed IS NULL AND af_conflict THEN 'af_conflict'
        WHEN af_reviewed IS NULL AND af_model <> af_rules THEN 'model_disagrees'
        WHEN af_reviewed IS NULL AND af_uncertain THEN 'af_uncertain'
        WHEN af_reviewed IS NULL AND af_coded <> af_text THEN 'codes_disagree'
        WHEN af IS NOT true THEN NULL
        WHEN score_conflict THEN 'score_conflict'
        WHEN score_reviewed IS NULL AND model_score <> coalesce(score_label(score_min, score_max), 'none')
            THEN 'score_readers_disagree'
        WHEN anticoagulant_reviewed IS NULL AND anticoagulant_conflict THEN 'anticoagulant_conflict'
        WHEN type_reviewed IS NULL AND model_type <> rules_type THEN 'type_readers_disagree'
    END AS review_reason,
    review_reason IS NOT NULL AS needs_review
FROM stay_findings
