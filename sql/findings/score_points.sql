-- The points of CHA2DS2-VASc and CHA2DS2-VA, for any table of risk factors: one row a stay, or one row a note.
-- An unknown age leaves both scores unknown; an unknown sex leaves only CHA2DS2-VA.
-- The reader runs this with Polars, so it keeps to standard SQL.
-- inputs: risk_factors
-- columns: *, computed_va, computed_score
-- kept: view
WITH points AS (
    SELECT
        *,
        heart_failure::INTEGER AS heart_failure_points,
        hypertension::INTEGER AS hypertension_points,
        (age >= 65)::INTEGER + (age >= 75)::INTEGER AS age_points,
        diabetes::INTEGER AS diabetes_points,
        2 * stroke::INTEGER AS stroke_points,
        vascular_disease::INTEGER AS vascular_disease_points,
        (sex = 'F')::INTEGER AS sex_points
    FROM risk_factors
),

without_sex AS (
    SELECT
        *,
        heart_failure_points + hypertension_points + age_points + diabetes_points + stroke_points
        + vascular_disease_points AS computed_va
    FROM points
)

SELECT
    *,
    computed_va + sex_points AS computed_score
FROM without_sex
