-- Share of AF stays whose letter states a stroke-risk score. A blanked value counts; one that we compute does not.
SELECT
    source,
    stay_id,
    score_stated OR va_documented AS met,
    false AS undetermined,
    note_exclusion AS exclusion
FROM af_stays
