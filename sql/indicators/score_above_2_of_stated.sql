-- Case mix: of the AF stays with a stated value, the share where it is certainly above 2.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id,
    score_min >= 3 AS met,
    reaches(score_min, score_max, 3) IS NULL AS undetermined,
    coalesce(note_exclusion, CASE WHEN score_min IS NULL THEN 'no_stated_score' END) AS exclusion
FROM af_stays
