-- The latest known state of each patient with AF.
-- inputs: judged_care, source_dates
-- columns: source, patient_id, alive, age, sex, af_type, computed_score, computed_va, stated_score, anticoagulant,
--   anticoagulant_drug, daily_mg, dose_verdict, no_anticoagulant_reason, antiplatelet, last_af_stay, last_contact,
--   evidence_date, evidence_age_days
-- kept: published
SELECT
    source, patient_id, NOT died AS alive, age, sex, af_type, computed_score, computed_va,
    CASE WHEN score_min IS NOT NULL THEN score END AS stated_score,
    anticoagulant, anticoagulant_drug, daily_mg, dose_verdict,
    CASE WHEN NOT anticoagulant THEN no_anticoagulant_reason END AS no_anticoagulant_reason,
    antiplatelet, last_af_stay,
    true_date(ended_at, data_through) AS last_contact,
    CASE WHEN anticoagulant IS NOT NULL THEN true_date(coalesce(drugs_at, ended_at), data_through) END AS evidence_date,
    greatest(data_through, evidence_date) - evidence_date AS evidence_age_days
FROM judged_care
LEFT JOIN source_dates USING (source)
WHERE stay_id IS NULL AND coalesce(age >= 18, true)
