SELECT
    stay_id,
    any_value(patient_id) AS patient_id,
    test,
    arg_max(weight_kg, precedence) AS value
FROM stay_rows
INNER JOIN list_labs ON test = 'weight_kg'
WHERE weight_kg BETWEEN low::DOUBLE AND high::DOUBLE
GROUP BY stay_id, test
