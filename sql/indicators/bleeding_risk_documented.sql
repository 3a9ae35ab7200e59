-- ESC quality indicator 01.2: the letter states a bleeding-risk score.
SELECT
    source,
    stay_id,
    bleeding_risk_documented AS met,
    false AS undetermined,
    note_exclusion AS exclusion
FROM af_stays
