-- What a stay's letters say together. AF and risk factors: any letter. Score, type and drugs: the last letter that
-- speaks of it, so that silence never overrides. arg_max passes over NULLs.
SELECT
    source,
    stay_id,
    bool_or(af) AS af_rules,
    bool_or(model_af) AS af_model,
    max(af_probability) AS af_probability,
    bool_or(af_uncertain) AND NOT af_rules AS af_uncertain,
    bool_or(af_conflict) AS af_conflict,
    bool_and(af_postoperative) FILTER (af) AS af_postoperative,
    arg_max(af_type, position) FILTER (af_type <> 'unspecified') AS rules_type,
    arg_max_null(af_subtype, position) FILTER (af_type <> 'unspecified') AS rules_subtype,
    arg_max(model_af_type, position) FILTER (af AND model_af_type <> 'unspecified') AS model_type,
    bool_or(score_stated) AS score_stated,
    arg_max(readings.score_min, position) AS score_min,
    arg_max(readings.score_max, position) AS score_max,
    greatest(
        bool_or(score_conflict),
        max(greatest(readings.score_min, readings.stated_va)) > min(least(readings.score_max, readings.stated_va + 1))
    ) AS score_conflict,
    coalesce(arg_max(nullif(model_score, 'none'), position), max(model_score)) AS model_score,
    bool_or(va_documented) AS va_documented,
    arg_max(stated_va, position) AS stated_va,
    arg_max(has_bled, position) AS has_bled,
    bool_or(bleeding_risk_documented) AS bleeding_risk_documented,
    greatest(
        false,
        bool_or(lasting.anticoagulant),
        arg_max(readings.anticoagulant, position) FILTER (readings.anticoagulant OR anticoagulant_addressed)
    ) AS anticoagulant,
    bool_or(anticoagulant_conflict) AS anticoagulant_conflict,
    bool_or(discharge_drugs_listed) AS discharge_drugs_listed,
    greatest(
        false,
        bool_or(lasting.antiarrhythmic),
        arg_max(readings.antiarrhythmic, position) FILTER (readings.antiarrhythmic OR antiarrhythmic_addressed)
    ) AS antiarrhythmic,
    greatest(
        false,
        bool_or(lasting.class_ic),
        arg_max(readings.class_ic, position) FILTER (readings.antiarrhythmic OR antiarrhythmic_addressed)
    ) AS class_ic,
    arg_max(no_anticoagulant_reason, position) AS no_anticoagulant_reason,
    arg_max(age, position) AS age,
    arg_max(sex, position) AS sex,
    bool_or(COLUMNS('^(heart_failure|hypertension|diabetes|stroke|vascular_disease|structural_heart_disease)$')),
    bool_or(COLUMNS('^(mechanical_valve|mitral_stenosis|other_anticoagulant_indication)$')),
    bool_or(COLUMNS('^(died|hospice|creatinine_measured)$'))
FROM stay_notes
INNER JOIN readings USING (language, text_hash)
LEFT JOIN lasting_drugs AS lasting USING (source, stay_id)
LEFT JOIN predictions USING (language, text_hash)
GROUP BY source, stay_id
