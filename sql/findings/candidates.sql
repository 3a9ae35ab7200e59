-- Every stay of the configured sources, with the reason if it is left out of the cohort. An age that nobody can
-- have is unknown, and unknown age stays in.
WITH coding AS (
    SELECT
        source,
        stay_id,
        max(icd_version) FILTER (kind = 'diagnosis') AS icd_version,
        bool_or(kind = 'lab') AS creatinine_in_labs
    FROM stay_records
    GROUP BY source, stay_id
),

af_codes AS (
    SELECT
        source,
        stay_id,
        bool_or(concept = 'af') AS has_af_code,
        list(DISTINCT substr(concept, 4)) FILTER (concept <> 'af') AS coded_types
    FROM coded_concepts
    WHERE (concept = 'af' OR starts_with(concept, 'af_')) AND (icd_version = 10 OR getvariable('af_codes') = 'all')
    GROUP BY source, stay_id
),

departments AS (
    SELECT
        department,
        list_bool_or(list_transform(
            getvariable('cardiology_departments'), LAMBDA name: contains(lower(department), lower(name))
        )) AS is_cardiology
    FROM (SELECT DISTINCT department FROM core.stays)
)

SELECT
    stays.* EXCLUDE (age, cardiology, af_label, patient_count, file, row_number),
    CASE WHEN stays.age BETWEEN 0 AND 120 THEN stays.age END AS age,
    coalesce(stays.cardiology, is_cardiology, nullif(source = 'jessa', false)) AS cardiology,
    icd_version,
    coalesce(creatinine_in_labs, false) AS creatinine_in_labs,
    list_contains(sources.columns, 'labs') AS source_has_labs,
    CASE WHEN icd_version IS NULL THEN af_label ELSE coalesce(has_af_code, false) END AS af_coded,
    coded_types,
    CASE
        WHEN stays.age BETWEEN 0 AND 17 THEN 'under_18'
        WHEN icd_version = 9 AND getvariable('af_codes') = 'i48' THEN 'coded_in_icd9'
    END AS left_out
FROM core.stays AS stays
INNER JOIN sources USING (source)
LEFT JOIN coding USING (source, stay_id)
LEFT JOIN af_codes USING (source, stay_id)
LEFT JOIN departments USING (department)
