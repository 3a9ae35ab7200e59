-- Case mix: share of AF stays whose stated score is certainly above 2.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id,
    coalesce(score_min >= 3, false) AS met,
    score_stated AND reaches(score_min, score_max, 3) IS NULL AS undetermined,
    note_exclusion AS exclusion
FROM af_stays
