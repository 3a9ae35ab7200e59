-- One source's coded records in one shape, each with its day: its own, or else its stay's last. `item` is a code,
-- a drug class or a lab test.
WITH records AS NOT MATERIALIZED (
    SELECT
        source,
        patient_id,
        stay_id,
        recorded_at,
        'icd' || icd_version AS kind,
        code AS item
    FROM core.diagnoses
    UNION ALL
    SELECT
        source,
        patient_id,
        stay_id,
        recorded_at,
        'icd' || icd_version || '_procedures' AS kind,
        code AS item
    FROM core.procedures
    UNION ALL BY NAME
    SELECT
        source,
        patient_id,
        stay_id,
        recorded_at,
        'medication' AS kind,
        drug_class AS item,
        drug
    FROM core.medications
    UNION ALL BY NAME
    SELECT
        source,
        patient_id,
        stay_id,
        recorded_at,
        'lab' AS kind,
        test AS item,
        value AS number
    FROM core.labs
)

SELECT
    records.* EXCLUDE (source, patient_id, recorded_at),
    coalesce(stays.patient_id, records.patient_id) AS patient_id,
    coalesce(recorded_at, discharged_at, admitted_at) AS recorded_at
FROM records
LEFT JOIN core.stays AS stays USING (source, stay_id)
WHERE source = getvariable('source')
