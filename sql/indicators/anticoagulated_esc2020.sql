-- ESC 2020, class I: an oral anticoagulant at a CHA2DS2-VASc of 2 or more in men, 3 or more in women, and with a
-- mechanical valve or mitral stenosis at any score. The stated score decides where it can, else the computed one.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id, anticoagulant AS met, anticoagulant_undetermined AS undetermined,
    coalesce(
        discharge_exclusion,
        postoperative_exclusion,
        unless_indicated(needs_vka OR coalesce(reaches(sexless_min, sexless_max, 2), stated_va >= 2, computed_va >= 2)),
        untreated_exclusion
    ) AS exclusion
FROM af_stays
