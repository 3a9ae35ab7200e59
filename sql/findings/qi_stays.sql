-- Every indicator's answer for every AF stay. `met` is NULL where the stay is excluded, so that its mean is the rate.
-- inputs: indicator_answers, own_answers
-- columns: source, stay_id, indicator, met, exclusion, undetermined
-- kept: published
SELECT
    source, stay_id, indicator,
    CASE WHEN exclusion IS NULL THEN met END AS met,
    exclusion,
    exclusion IS NULL AND coalesce(undetermined, false) AS undetermined
FROM (
    SELECT * FROM indicator_answers
    UNION ALL BY NAME
    SELECT * FROM own_answers
)
