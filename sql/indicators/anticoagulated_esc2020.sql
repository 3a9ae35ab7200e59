-- ESC 2020, class I: an oral anticoagulant at a CHA2DS2-VASc of 2 or more in men, 3 or more in women.
-- The stated score decides where it can, and otherwise the computed one.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id,
    anticoagulant AS met,
    anticoagulant_undetermined AS undetermined,
    coalesce(
        guideline_exclusion,
        CASE coalesce(reaches(sexless_min, sexless_max, 2), stated_va >= 2, computed_va >= 2)
            WHEN true THEN untreated_exclusion
            WHEN false THEN 'below_threshold'
            ELSE 'score_unknown'
        END
    ) AS exclusion
FROM af_stays
