-- One source's coded records in one shape, each with its day: its own, or else its stay's last. `item` is a code,
-- a drug class or a lab test.
-- inputs: coded_events
-- columns: patient_id, stay_id, recorded_at, kind, item, drug, number
-- kept: view
SELECT
    patient_id,
    stay_id,
    coalesce(recorded_at, known_at) AS recorded_at,
    CASE kind
        WHEN 'diagnosis' THEN 'icd' || icd_version
        WHEN 'procedure' THEN 'icd' || icd_version || '_procedures'
        ELSE kind
    END AS kind,
    coalesce(drug_class, code) AS item,
    if(kind = 'medication', code, NULL) AS drug,
    number
FROM coded_events
WHERE source = getvariable('source')
