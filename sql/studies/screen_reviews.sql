-- Reviewers' decisions in force, on the findings that criteria can name.
WITH findings AS (
    SELECT
        patient_id,
        stay_id,
        discharged_at::DATE AS recorded,
        reviewed_fields,
        unnest(['af', 'anticoagulant', 'heart_failure', 'hypertension', 'diabetes', 'stroke', 'vascular_disease'])
            AS concept,
        unnest([af, anticoagulant, heart_failure, hypertension, diabetes, stroke, vascular_disease]) AS holds
    FROM mart.stay_findings
    WHERE source = getvariable('source') AND reviewed_fields IS NOT NULL
)

SELECT * EXCLUDE (reviewed_fields) FROM findings
WHERE list_contains(reviewed_fields, concept)
