-- Share of AF stays with a stated score of 2 or more that go home on an oral anticoagulant.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id,
    anticoagulant AS met,
    anticoagulant_undetermined AS undetermined,
    coalesce(
        discharge_exclusion,
        CASE
            WHEN score_min IS NULL THEN 'no_stated_score'
            WHEN score_max < 2 THEN 'below_threshold'
            WHEN score_min < 2 THEN 'score_unknown'
        END,
        untreated_exclusion
    ) AS exclusion
FROM af_stays
