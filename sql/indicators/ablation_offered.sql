-- ESC quality indicator 04.3, by proxy: ablation was done, planned or discussed for a patient who was admitted for
-- paroxysmal or persistent AF while on a class I or III drug, or after one.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id, coalesce(said['ablation_offered'] = 'true', 'ablation' IN ever) AS met, false AS undetermined,
    CASE
        WHEN note_exclusion IS NOT NULL THEN note_exclusion
        WHEN discharge_exclusion IS NOT NULL THEN discharge_exclusion
        WHEN af_type NOT IN ('paroxysmal', 'persistent') THEN 'other_af_type'
        WHEN 'admitted_for_af' NOT IN has THEN 'not_admitted_for_af'
        WHEN NOT coalesce(said['antiarrhythmic_before'] = 'true', 'antiarrhythmic' IN before) THEN 'no_failed_drug'
        WHEN 'ablation_declined' IN has THEN 'refusal'
    END AS exclusion
FROM af_stays
