-- For each stay, hashes of what its answers rest on, so that tomorrow's run can tell why one changed.
-- inputs: stay_summary, findings, af_patients, sources
-- columns: source, stay_id, patient_id, letters_hash, coding, decisions, model, codes, records,
--   rule_version, model_version, settings_version
-- kept: private
WITH wanted AS (
    SELECT source, stay_id FROM stay_summary
    SEMI JOIN af_patients USING (source, patient_id)
),

hashed AS (
    SELECT
        source, stay_id,
        bit_xor(hash(finding, value)) FILTER (origin = 'review') AS of_decisions,
        bit_xor(hash(finding, value, precedence)) FILTER (origin = 'model') AS of_model,
        bit_xor(if(coded_in = stay_id, hash(finding, code), 0)) AS codes,
        bit_xor(if(origin IN ('record', 'lab', 'prescription'), hash(finding, value), 0)) AS of_records
    FROM findings
    SEMI JOIN wanted USING (source, stay_id)
    GROUP BY source, stay_id
)

SELECT
    source, stay_id, patient_id, letters_hash,
    concat(icd_version, af_coded, af_codes::VARCHAR) AS coding,
    coalesce(of_decisions, 0) AS decisions,
    coalesce(of_model, 0) AS model,
    codes,
    xor(of_records, hash(patient_id, cardiology, admitted_at, discharged_at)) AS records,
    map_extract_value(map_from_entries(getvariable('rule_versions')), source) AS rule_version,
    getvariable('model_version') AS model_version,
    concat(getvariable('cohort_version'), doac_label) AS settings_version
FROM stay_summary
INNER JOIN sources USING (source)
LEFT JOIN hashed USING (source, stay_id)
