-- ESC quality indicator 02.1, which pools classes I and IIa: a score of 1 or more in men, 2 or more in women.
-- The stated score decides where it can, and otherwise the computed one.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id,
    anticoagulant AS met,
    anticoagulant_undetermined AS undetermined,
    coalesce(
        guideline_exclusion,
        CASE coalesce(reaches(sexless_min, sexless_max, 1), stated_va >= 1, computed_va >= 1)
            WHEN true THEN untreated_exclusion
            WHEN false THEN 'below_threshold'
            ELSE 'score_unknown'
        END
    ) AS exclusion
FROM af_stays
