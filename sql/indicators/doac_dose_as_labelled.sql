-- ESC quality indicator 02.3, for DOACs: the daily dose is one that the label allows. doac_doses.sql judges it.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id, dose_verdict = 'as_labelled' AS met, false AS undetermined,
    CASE
        WHEN discharge_exclusion IS NOT NULL THEN discharge_exclusion
        WHEN doac IS NULL THEN 'drug_unknown'
        WHEN NOT doac THEN 'no_doac'
        WHEN dose_verdict NOT IN ('as_labelled', 'dose_too_low', 'dose_too_high') THEN dose_verdict
    END AS exclusion
FROM af_stays
