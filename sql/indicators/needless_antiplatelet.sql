-- ESC 2024, class III, lower is better: an antiplatelet beside the anticoagulant, with no acute coronary syndrome or
-- stent in the last twelve months.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id, antiplatelet AS met, NOT antiplatelet AND NOT discharge_drugs_listed AS undetermined,
    CASE
        WHEN discharge_exclusion IS NOT NULL THEN discharge_exclusion
        WHEN NOT anticoagulant THEN 'not_anticoagulated'
        WHEN recent_coronary_event THEN 'recent_coronary_event'
    END AS exclusion
FROM af_stays
