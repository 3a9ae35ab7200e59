-- Drugs that are not on our list leave one row without a drug. A combination's dose is not that of either drug.
SELECT DISTINCT
    patient_id,
    stay_id,
    recorded_at,
    drugs.drug,
    drug_class,
    CASE WHEN NOT is_combination THEN daily_mg END AS daily_mg
FROM file_rows
LEFT JOIN drugs ON file_rows.drug = drugs.written
