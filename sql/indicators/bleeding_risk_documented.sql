-- ESC quality indicator 01.2: the letter states a bleeding-risk score.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id,
    'bleeding_risk_documented' IN has AS met,
    false AS undetermined,
    note_exclusion AS exclusion
FROM af_stays
