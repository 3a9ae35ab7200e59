-- Reviewers' yes-or-no decisions in force.
-- inputs: mart.findings, mart.stay_summary
-- columns: patient_id, stay_id, recorded, concept, holds
SELECT patient_id, stay_id, discharged_at::DATE AS recorded, finding AS concept, value = 'true' AS holds
FROM mart.findings
INNER JOIN mart.stay_summary USING (source, stay_id)
WHERE source = getvariable('source') AND origin = 'review' AND value IN ('true', 'false')
