-- With neither a letter nor codes, a risk factor is unknown rather than absent.
-- inputs: af_findings
-- columns: *, heart_failure, hypertension, diabetes, stroke, vascular_disease
-- kept: view
SELECT
    *,
    shows(said['heart_failure'], has_note OR icd_version IS NOT NULL) AS heart_failure,
    shows(said['hypertension'], has_note OR icd_version IS NOT NULL) AS hypertension,
    shows(said['diabetes'], has_note OR icd_version IS NOT NULL) AS diabetes,
    shows(said['stroke'], has_note OR icd_version IS NOT NULL) AS stroke,
    shows(said['vascular_disease'], has_note OR icd_version IS NOT NULL) AS vascular_disease
FROM af_findings
