-- ESC quality indicator 02.1, which pools classes I and IIa: a score of 1 or more in men, 2 or more in women, or a
-- mechanical valve or mitral stenosis. AF after cardiac surgery counts here.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id, anticoagulant AS met, anticoagulant_undetermined AS undetermined,
    coalesce(
        discharge_exclusion,
        unless_indicated(needs_vka OR coalesce(reaches(sexless_min, sexless_max, 1), stated_va >= 1, computed_va >= 1)),
        untreated_exclusion
    ) AS exclusion
FROM af_stays
