-- Every stay of the configured sources, with the reason if it is left out of the cohort. An age that nobody can
-- have is unknown, and unknown age stays in. A stay with any letter from cardiology is put under that department.
-- inputs: core.stays, sources, coded_events, coded_concepts, stay_notes
-- columns: source, stay_id, patient_id, admitted_at, discharged_at, discharge_date, discharge_year, period_window,
--   department, cardiology, record_age, record_sex, record_died, record_hospice, has_note, letters_hash,
--   icd_version, af_coded, af_codes, coded_types, coded_subtype, ended_at, no_note_reason, left_out
-- kept: private
WITH coding AS (
    SELECT
        source, stay_id,
        -- An E code may be either version.
        coalesce(max(icd_version) FILTER (NOT starts_with(code, 'E')), max(icd_version)) AS coded_in_version
    FROM coded_events
    WHERE kind = 'diagnosis'
    GROUP BY source, stay_id
),

af_coding AS (
    SELECT
        source, stay_id,
        list(DISTINCT code ORDER BY code) FILTER (concept = 'af') AS af_codes,
        list(DISTINCT replace(substr(concept, 4), 'chronic', 'permanent')) FILTER (concept <> 'af') AS coded_types,
        max(substr(concept, 4)) FILTER (concept IN ('af_chronic', 'af_permanent')) AS coded_subtype
    FROM coded_concepts
    WHERE (concept = 'af' OR starts_with(concept, 'af_')) AND (icd_version = 10 OR getvariable('af_codes') = 'all')
    GROUP BY source, stay_id
),

letters AS (
    SELECT source, stay_id, string_agg(left(delivered_hash, 16), '' ORDER BY delivered_hash) AS letters_hash
    FROM stay_notes
    GROUP BY source, stay_id
),

stays AS (
    SELECT
        * EXCLUDE (department),
        coalesce(list_min(list_filter(departments, LAMBDA each: is_cardiology(each))), department) AS department
    FROM core.stays
    SEMI JOIN sources USING (source)
)

SELECT
    source, stay_id, patient_id, admitted_at, discharged_at, discharge_date, discharge_year, period_window, department,
    coalesce(cardiology, is_cardiology(department)) AS cardiology,
    CASE WHEN age BETWEEN 0 AND 120 THEN age END AS record_age,
    sex AS record_sex,
    died AS record_died,
    hospice AS record_hospice,
    letters.letters_hash IS NOT NULL AS has_note,
    coalesce(letters.letters_hash, '') AS letters_hash,
    coded_in_version AS icd_version,
    if(icd_version IS NULL, af_label, af_codes IS NOT NULL) AS af_coded,
    af_codes,
    coded_types,
    coded_subtype,
    coalesce(discharged_at, admitted_at) AS ended_at,
    no_note_reason,
    CASE
        WHEN age BETWEEN 0 AND 17 THEN 'under_18'
        WHEN icd_version = 9 AND getvariable('af_codes') = 'i48' THEN 'coded_in_icd9'
    END AS left_out
FROM stays
LEFT JOIN coding USING (source, stay_id)
LEFT JOIN af_coding USING (source, stay_id)
LEFT JOIN letters USING (source, stay_id)
