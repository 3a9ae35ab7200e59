-- ESC 2024, class I: an oral anticoagulant at a CHA2DS2-VA of 2 or more.
-- The stated score decides where it can, and otherwise the computed one.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id,
    anticoagulant AS met,
    anticoagulant_undetermined AS undetermined,
    coalesce(
        guideline_exclusion,
        CASE coalesce(stated_va >= 2, reaches(sexless_min, sexless_max, 2), computed_va >= 2)
            WHEN true THEN untreated_exclusion
            WHEN false THEN 'below_threshold'
            ELSE 'score_unknown'
        END
    ) AS exclusion
FROM af_stays
