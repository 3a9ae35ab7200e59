-- Each AF stay's stated and computed scores, with what gave each risk factor.
-- inputs: af_stays, findings, has_bled_items
-- columns: source, stay_id, score_stated, score_min, score_max, score_conflict, stated_va, has_bled, computed_score,
--   computed_va, age, sex, heart_failure, heart_failure_basis, hypertension, hypertension_basis, diabetes,
--   diabetes_basis, stroke, stroke_basis, vascular_disease, vascular_disease_basis, anticoagulant,
--   no_anticoagulant_reason, anticoagulant_drug, daily_mg, weight_kg, creatinine, clearance, dose_verdict,
--   inpatient_anticoagulant, computed_has_bled, has_bled_unknown
-- kept: published
WITH grounds AS (
    SELECT
        source, stay_id, finding,
        basis(bool_or(origin = 'review'), bool_or(origin = 'code'), bool_or(origin = 'text')) AS ground
    FROM findings
    SEMI JOIN af_stays USING (source, stay_id)
    WHERE
        finding IN ('heart_failure', 'hypertension', 'diabetes', 'stroke', 'vascular_disease')
        AND (value = 'true' OR origin = 'review')
    GROUP BY source, stay_id, finding
),

bleeding AS (
    SELECT
        source, stay_id, sum(points)::INTEGER AS computed_has_bled,
        string_agg(item, ', ' ORDER BY item) FILTER (points IS NULL) AS has_bled_unknown
    FROM has_bled_items
    GROUP BY source, stay_id
)

SELECT
    source, stay_id, score_stated, score_min, score_max,
    shows(said['score_conflict'], has_note) AND 'score' NOT IN reviewed AS score_conflict,
    stated_va, said['has_bled']::INTEGER AS has_bled, computed_score, computed_va, age, sex,
    heart_failure, bases['heart_failure'] AS heart_failure_basis,
    hypertension, bases['hypertension'] AS hypertension_basis,
    diabetes, bases['diabetes'] AS diabetes_basis,
    stroke, bases['stroke'] AS stroke_basis,
    vascular_disease, bases['vascular_disease'] AS vascular_disease_basis,
    anticoagulant, no_anticoagulant_reason, anticoagulant_drug, daily_mg, weight_kg, creatinine, clearance,
    dose_verdict, said['inpatient_anticoagulant'] = 'true' AS inpatient_anticoagulant,
    computed_has_bled, has_bled_unknown
FROM af_stays
INNER JOIN bleeding USING (source, stay_id)
LEFT JOIN (SELECT source, stay_id, map(list(finding), list(ground)) AS bases FROM grounds GROUP BY ALL)
    USING (source, stay_id)
