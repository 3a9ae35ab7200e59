-- For each stay, hashes of what its answers rest on, so that tomorrow's run can tell why one changed.
-- inputs: stay_summary, findings, af_patients, headline_populations, sources
-- columns: source, stay_id, patient_id, in_headline, letters_hash, coding, decisions, model, codes, records,
--   rule_version, model_version, settings_version
WITH hashes AS (
    SELECT
        source, stay_id,
        coalesce(bit_xor(hash(finding, value)) FILTER (origin = 'review'), 0) AS decisions,
        coalesce(bit_xor(hash(finding, value, precedence)) FILTER (origin = 'model'), 0) AS model,
        coalesce(bit_xor(hash(finding, code)) FILTER (coded_in = stay_id), 0) AS codes,
        coalesce(bit_xor(hash(finding, value)) FILTER (origin IN ('record', 'lab', 'prescription')), 0) AS records
    FROM findings
    SEMI JOIN (SELECT * FROM stay_summary SEMI JOIN af_patients USING (source, patient_id)) USING (source, stay_id)
    GROUP BY source, stay_id
)

SELECT
    source, stay_id, patient_id, list_contains(populations(cardiology), population) AS in_headline, letters_hash,
    concat(icd_version, af_coded, af_codes::VARCHAR) AS coding, coalesce(decisions, 0) AS decisions, coalesce(model, 0) AS model,
    codes, xor(records, hash(patient_id, cardiology, admitted_at, discharged_at)) AS records,
    map_from_entries(getvariable('rule_versions'))[source] AS rule_version,
    getvariable('model_version') AS model_version,
    concat(getvariable('cohort_version'), doac_label) AS settings_version
FROM stay_summary
INNER JOIN headline_populations USING (source)
INNER JOIN sources USING (source)
LEFT JOIN hashes USING (source, stay_id)
