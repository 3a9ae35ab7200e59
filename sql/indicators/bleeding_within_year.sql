-- ESC's second outcome, lower is better: a later stay within 365 days, coded as an acute major bleed, among the
-- anticoagulated. With neither a letter nor prescriptions, an order during the stay stands in.
-- inputs: af_stays, outcomes
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id, 'major_bleeding' IN events AS met, false AS undetermined,
    CASE
        WHEN age < 18 THEN 'under_18'
        WHEN died THEN 'died'
        WHEN anticoagulant IS NULL AND 'inpatient_anticoagulant' NOT IN said THEN 'no_note'
        WHEN NOT coalesce(anticoagulant, 'inpatient_anticoagulant' IN has) THEN 'not_anticoagulated'
        ELSE follow_up_exclusion
    END AS exclusion
FROM af_stays
INNER JOIN outcomes USING (source, stay_id)
