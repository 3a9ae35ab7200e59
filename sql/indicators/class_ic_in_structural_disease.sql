-- ESC quality indicator 04.1, lower is better: flecainide or propafenone at discharge in structural heart disease.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id,
    'class_ic' IN has AS met,
    NOT met AND NOT discharge_drugs_listed AS undetermined,
    coalesce(
        discharge_exclusion,
        CASE
            WHEN heart_failure OR 'cardiomyopathy' IN has OR (vascular_disease AND 'coronary_disease' IN has) THEN NULL
            ELSE 'no_structural_disease'
        END
    ) AS exclusion
FROM af_stays
