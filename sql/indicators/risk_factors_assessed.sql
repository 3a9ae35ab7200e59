-- ESC quality indicator 05.1, by proxy: the stay's own record speaks of at least three of the seven modifiable risk
-- factors, as present or absent. Most letters give the first three anyway, so one must be of the last four.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id,
    coalesce(said['risk_factors_assessed'] = 'true', routine + lifestyle >= 3 AND lifestyle >= 1) AS met,
    false AS undetermined, note_exclusion AS exclusion
FROM (
    SELECT
        *,
        has_any(own, ['blood_pressure', 'systolic_pressure', 'hypertension'])::INTEGER
        + has_any(own, ['obesity', 'bmi', 'weight_kg'])::INTEGER
        + has_any(own, ['diabetes', 'hba1c'])::INTEGER AS routine,
        len(among(own, ['sleep_apnoea', 'alcohol', 'exercise', 'smoking'])) AS lifestyle
    FROM af_stays
)
