-- The findings whose reading is validated, as the letters alone give them. NULL counts as "the letters do not say so".
SELECT
    source,
    stay_id,
    af_text AS af,
    af_text AND coalesce(model_type, rules_type) = 'permanent' AS permanent_af,
    score_stated,
    score_min >= 2 AS score_2_or_more,
    anticoagulant,
    heart_failure_basis IN ('text', 'both') AS heart_failure,
    hypertension_basis IN ('text', 'both') AS hypertension,
    diabetes_basis IN ('text', 'both') AS diabetes,
    stroke_basis IN ('text', 'both') AS stroke,
    vascular_disease_basis IN ('text', 'both') AS vascular_disease
FROM findings
