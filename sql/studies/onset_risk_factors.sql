-- The input of findings/score_points.sql, from the merged features. A condition that nobody recorded gives no points.
-- Without a measured eGFR, that of CKD-EPI 2021 stands in.
-- inputs: merged_features
-- columns: *, egfr
WITH patients AS (
    SELECT
        *,
        CASE female WHEN 1 THEN 'F' WHEN 0 THEN 'M' END AS sex,
        creatinine / (0.9 - 0.2 * female) AS ratio
    FROM merged_features
)

SELECT
    patient_id,
    age,
    sex,
    af_type,
    la_size,
    lvef,
    coalesce(COLUMNS('^(heart_failure|hypertension|diabetes|stroke|vascular_disease|copd)$') = 1, false),
    coalesce(
        egfr,
        142 * pow(ratio, CASE WHEN ratio > 1 THEN -1.2 WHEN sex = 'F' THEN -0.241 ELSE -0.302 END)
        * pow(0.9938, age) * if(sex = 'F', 1.012, 1)
    ) AS egfr
FROM patients
