-- ESC's first outcome, lower is better: a later stay within 365 days, coded as an acute ischaemic stroke or TIA.
-- inputs: af_stays, outcomes
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id, 'acute_stroke' IN events AS met, false AS undetermined,
    CASE WHEN age < 18 THEN 'under_18' WHEN died THEN 'died' ELSE follow_up_exclusion END AS exclusion
FROM af_stays
INNER JOIN outcomes USING (source, stay_id)
