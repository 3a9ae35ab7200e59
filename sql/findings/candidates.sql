-- Every stay of the configured sources, with the reason if it is left out of the cohort. An age that nobody can
-- have is unknown, and unknown age stays in.
WITH coding AS (
    SELECT
        source,
        stay_id,
        coalesce(  -- An E code may be either version.
            max(stay_records.icd_version) FILTER (kind = 'diagnosis' AND NOT starts_with(code, 'E')),
            max(stay_records.icd_version) FILTER (kind = 'diagnosis')
        ) AS icd_version,
        bool_or(kind = 'lab') AS creatinine_in_labs
    FROM stay_records
    GROUP BY source, stay_id
),

sources_with_labs AS (
    SELECT DISTINCT source
    FROM coding
    WHERE stay_id IS NOT NULL AND creatinine_in_labs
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

-- A stay with any letter from cardiology is put under that department.
stays AS (
    SELECT
        * REPLACE (
            coalesce(list_min(list_filter(departments, LAMBDA each: is_cardiology(each))), department) AS department
        )
    FROM core.stays
)

SELECT
    stays.* EXCLUDE (age, cardiology, departments, af_label, patient_count, file, row_number),
    CASE WHEN stays.age BETWEEN 0 AND 120 THEN stays.age END AS age,
    coalesce(stays.cardiology, is_cardiology(department), nullif(source = 'jessa', false)) AS cardiology,
    icd_version,
    coalesce(creatinine_in_labs, false) AS creatinine_in_labs,
    -- Without its first day, a stay's results cannot all be found.
    admitted_at IS NOT NULL AND source IN (SELECT source FROM sources_with_labs) AS labs_cover_stay,
    CASE WHEN icd_version IS NULL THEN af_label ELSE coalesce(has_af_code, false) END AS af_coded,
    coded_types,
    CASE
        WHEN stays.age BETWEEN 0 AND 17 THEN 'under_18'
        WHEN icd_version = 9 AND getvariable('af_codes') = 'i48' THEN 'coded_in_icd9'
    END AS left_out
FROM stays
INNER JOIN sources USING (source)
LEFT JOIN coding USING (source, stay_id)
LEFT JOIN af_codes USING (source, stay_id)
