-- The cases to judge: each AF stay, and each patient's latest state, which has no `stay_id`. With neither a letter
-- nor codes, a risk factor is unknown rather than absent.
-- inputs: af_findings, patient_findings
-- columns: *, heart_failure, hypertension, diabetes, stroke, vascular_disease
-- kept: view
SELECT
    *,
    has_note OR icd_version IS NOT NULL AS has_record,
    shows(said['heart_failure'], has_record) AS heart_failure,
    shows(said['hypertension'], has_record) AS hypertension,
    shows(said['diabetes'], has_record) AS diabetes,
    shows(said['stroke'], has_record) AS stroke,
    shows(said['vascular_disease'], has_record) AS vascular_disease
FROM (
    SELECT * FROM af_findings
    UNION ALL BY NAME
    SELECT * FROM patient_findings
)
