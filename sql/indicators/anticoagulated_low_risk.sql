-- ESC quality indicator 02.2, lower is better: an anticoagulant at a stated score of 0 in men or 1 in women.
-- A computed score is not enough, since a risk factor that nobody wrote down would make good care look wrong.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id,
    anticoagulant AS met,
    anticoagulant_undetermined AS undetermined,
    CASE
        WHEN discharge_exclusion IS NOT NULL THEN discharge_exclusion
        WHEN score_min IS NULL AND stated_va IS NULL THEN 'no_stated_score'
        WHEN greatest(sexless_min, stated_va) > 0 THEN 'not_low_risk'
        WHEN coalesce(stated_va, sexless_max) > 0 THEN 'score_unknown'
        WHEN needs_vka OR has_any(has, ['other_indication', 'rhythm_procedure']) OR has_any(
            ever, ['prosthetic_valve', 'thrombophilia', 'hypertrophic_cardiomyopathy', 'cardiac_amyloidosis']
        ) THEN 'other_indication'
    END AS exclusion
FROM af_stays
