-- Each diagnosis and procedure that stands for a concept. In a prefix, _ is any one character.
-- inputs: coded_events, list_codes
-- columns: source, stay_id, patient_id, known_at, concept, lasting, icd_version, code, is_principal
WITH codes AS NOT MATERIALIZED (
    SELECT * FROM coded_events
    WHERE kind IN ('diagnosis', 'procedure')
),

meanings AS (
    SELECT DISTINCT used.*, concept, lasting
    FROM (SELECT DISTINCT kind, icd_version, code FROM codes) AS used
    INNER JOIN list_codes
        ON
            used.kind = list_codes.kind AND used.icd_version = list_codes.icd_version
            AND left(code, 1) = left(prefix, 1) AND code LIKE prefix || '%'
)

SELECT source, stay_id, patient_id, known_at, concept, lasting, icd_version, code, is_principal
FROM codes
INNER JOIN meanings USING (kind, icd_version, code)
