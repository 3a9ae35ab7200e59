-- Share of AF stays whose letter states a stroke-risk score. A blanked value counts; one that we compute does not.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id,
    score <> 'none' AS met,
    false AS undetermined,
    note_exclusion AS exclusion
FROM af_stays
