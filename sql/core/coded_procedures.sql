-- One row for each code in a list. ICD-10-PCS has seven characters, and ICD-9-CM three or four digits.
WITH codes AS (
    SELECT
        patient_id,
        stay_id,
        recorded_at,
        unnest(string_split(procedure_codes, ' ')) AS code
    FROM file_rows
)

SELECT
    *,
    CASE
        WHEN regexp_matches(code, '^[0-9BCDFGHX][0-9A-HJ-NP-Z]{6}$') THEN 10
        WHEN regexp_matches(code, '^\d{3,4}$') THEN 9
    END AS icd_version
FROM codes
