-- Each stay's AF answer, and why a person should look at it.
-- inputs: stay_summary, review_reasons
-- columns: source, stay_id, af, basis, af_coded, af_text, af_probability, af_type, review_reason, needs_review,
--   review_reasons
-- kept: published
SELECT
    source, stay_id, af,
    basis(af_reviewed IS NOT NULL, af_coded = af, af_text = af) AS basis,
    af_coded, af_text, af_probability, af_type,
    reasons[1] AS review_reason,
    reasons IS NOT NULL AS needs_review,
    array_to_string(reasons, ', ') AS review_reasons
FROM stay_summary
LEFT JOIN (
    SELECT source, stay_id, list(reason ORDER BY weight, reason) AS reasons
    FROM (SELECT DISTINCT source, stay_id, weight, reason FROM review_reasons)
    GROUP BY source, stay_id
) USING (source, stay_id)
