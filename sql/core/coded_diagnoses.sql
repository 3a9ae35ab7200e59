-- One row for each code in a list. An export does not say which ICD it uses. E and V codes exist in both: an E code
-- is ICD-9 only beside a numeric one, and ICD-10's V codes end in a letter.
WITH codes AS (
    SELECT
        patient_id,
        stay_id,
        recorded_at,
        is_principal,
        regexp_matches(icd_codes, '(^| )\d') AS has_numeric_code,
        unnest(string_split(icd_codes, ' ')) AS code
    FROM file_rows
)

SELECT
    patient_id,
    stay_id,
    recorded_at,
    is_principal,
    CASE
        WHEN code < 'A' THEN 9
        WHEN code LIKE 'V%' AND regexp_matches(code, '\d$') THEN 9
        WHEN has_numeric_code AND regexp_matches(code, '^E[089]\d\d\d?$') THEN 9
        ELSE 10
    END AS icd_version,
    code
FROM codes
