-- Lower is better: a DOAC at discharge with a mechanical valve or mitral stenosis, which need a vitamin K antagonist.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id, doac IS true AS met, doac IS NULL OR anticoagulant_undetermined AS undetermined,
    coalesce(discharge_exclusion, CASE WHEN NOT needs_vka THEN 'no_valve' END) AS exclusion
FROM af_stays
