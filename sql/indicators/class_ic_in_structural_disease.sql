-- ESC quality indicator 04.1, lower is better: flecainide or propafenone at discharge in structural heart disease.
SELECT
    source,
    stay_id,
    class_ic AS met,
    NOT class_ic AND NOT discharge_drugs_listed AS undetermined,
    coalesce(
        discharge_exclusion,
        CASE WHEN (structural_heart_disease OR heart_failure) IS NOT true THEN 'no_structural_disease' END
    ) AS exclusion
FROM af_stays
