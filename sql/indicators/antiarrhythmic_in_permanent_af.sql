-- ESC quality indicator 03.1, lower is better: a rhythm-control drug at discharge although the AF is permanent.
-- "Chronic" has no fixed meaning, so it proves nothing. ESC's list of drugs lacks dofetilide and quinidine.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id,
    'antiarrhythmic' IN has AND (
        has_any(has, ['class_ic', 'amiodarone', 'dronedarone', 'sotalol', 'disopyramide'])
        OR NOT has_any(has, ['dofetilide', 'quinidine'])
    ) AS met,
    NOT met AND NOT discharge_drugs_listed AS undetermined,
    CASE
        WHEN discharge_exclusion IS NOT NULL THEN discharge_exclusion
        WHEN af_type <> 'permanent' THEN 'not_permanent'
        WHEN said['af_subtype'] = 'chronic' THEN 'only_chronic'
    END AS exclusion
FROM af_stays
