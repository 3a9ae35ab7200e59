-- What codes, rules and models say of each stay in the cohort, before any reviewer. The source's own age and sex go
-- before the letter's. NULL is unknown: there was nothing to read.
WITH history AS (
    SELECT
        source,
        stay_id,
        bool_or(concept = 'heart_failure') AS heart_failure,
        bool_or(concept = 'hypertension') AS hypertension,
        bool_or(concept = 'diabetes') AS diabetes,
        bool_or(concept = 'stroke') AS stroke,
        bool_or(concept IN ('myocardial_infarction', 'coronary_disease', 'arterial_disease')) AS vascular_disease,
        bool_or(concept IN ('heart_failure', 'myocardial_infarction', 'coronary_disease')) AS structural_heart_disease,
        bool_or(concept = 'mitral_stenosis') AS mitral_stenosis,
        bool_or(concept IN ('other_indication', 'rhythm_procedure')) AS other_indication,
        bool_or(concept = 'appendage_closure') AS appendage_closure,
        bool_or(concept = 'af') AS af_in_earlier_stay
    FROM coded_history
    GROUP BY source, stay_id
),

letters AS (
    SELECT
        source,
        stay_id,
        string_agg(left(text_hash, 16), '' ORDER BY text_hash) AS letters_hash
    FROM stay_notes
    GROUP BY source, stay_id
)

SELECT
    stays.* EXCLUDE (age, sex, died, hospice, left_out, creatinine_in_labs),
    said.* EXCLUDE (
        source, stay_id, age, sex, died, hospice, af_postoperative, no_anticoagulant_reason, heart_failure,
        hypertension, diabetes, stroke, vascular_disease, structural_heart_disease, mitral_stenosis,
        other_anticoagulant_indication, creatinine_measured
    ),
    said.stay_id IS NOT NULL AS has_note,
    coalesce(letters_hash, '') AS letters_hash,
    stays.age AS record_age,
    stays.sex AS record_sex,
    coalesce(stays.age, said.age) AS age,
    coalesce(stays.sex, said.sex) AS sex,
    coalesce(stays.died, nullif(said.died, false)) AS died,
    coalesce(stays.hospice, nullif(said.hospice, false)) AS hospice,
    coalesce(af_model, af_rules) AS af_text,
    CASE getvariable('af_from')
        WHEN 'codes' THEN af_coded
        WHEN 'text' THEN af_text
        ELSE greatest(af_coded, af_text)
    END AS af,
    coalesce(
        model_type,
        rules_type,
        CASE
            WHEN list_contains(coded_types, 'permanent') THEN 'permanent'
            WHEN list_contains(coded_types, 'persistent') THEN 'persistent'
            WHEN list_contains(coded_types, 'paroxysmal') THEN 'paroxysmal'
            WHEN coded_types = ['flutter'] AND af_rules IS NOT true THEN 'flutter'
        END,
        'unspecified'
    ) AS af_type,
    said.af_postoperative AND af_in_earlier_stay IS NOT true AS af_postoperative,
    coalesce(said.no_anticoagulant_reason, CASE WHEN appendage_closure THEN 'appendage_closure' END)
        AS no_anticoagulant_reason,
    basis(history.heart_failure, said.heart_failure) AS heart_failure_basis,
    basis(history.hypertension, said.hypertension) AS hypertension_basis,
    basis(history.diabetes, said.diabetes) AS diabetes_basis,
    basis(history.stroke, said.stroke) AS stroke_basis,
    basis(history.vascular_disease, said.vascular_disease) AS vascular_disease_basis,
    greatest(history.structural_heart_disease, said.structural_heart_disease) AS structural_heart_disease,
    greatest(history.mitral_stenosis, said.mitral_stenosis) AS mitral_stenosis,
    greatest(history.other_indication, said.other_anticoagulant_indication) AS other_indication,
    creatinine_in_labs OR said.creatinine_measured IS true AS creatinine_measured
FROM candidates AS stays
LEFT JOIN text_findings AS said USING (source, stay_id)
LEFT JOIN history USING (source, stay_id)
LEFT JOIN letters USING (source, stay_id)
WHERE left_out IS NULL
