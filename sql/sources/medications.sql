-- Only drugs on our list, found by any of their names or by ATC code. MIMIC's are inpatient orders, and so no
-- evidence of what a patient went home on.
WITH listed AS MATERIALIZED (
    SELECT
        patient_id,
        stay_id,
        recorded_at,
        drug AS written
    FROM file_rows
    WHERE regexp_matches(strip_accents(lower(drug)), getvariable('drug_names'))
),

spellings AS (
    SELECT
        written,
        unnest(regexp_extract_all(strip_accents(lower(written)), getvariable('drug_names'))) AS drug_name
    FROM (SELECT DISTINCT written FROM listed)
),

drugs AS (
    SELECT DISTINCT
        spellings.written,
        list_drugs.drug,
        list_drugs.drug_class
    FROM spellings
    INNER JOIN list_drugs
        ON list_contains(string_split(strip_accents(names) || '|' || lower(atc), '|'), spellings.drug_name)
)

SELECT
    patient_id,
    stay_id,
    recorded_at,
    drug,
    drug_class
FROM listed
INNER JOIN drugs USING (written)
