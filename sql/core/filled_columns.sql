-- What a source's stays can tell.
SELECT
    (SELECT bool_or(has_own_id) IS NOT false FROM loaded.letters WHERE source = getvariable('source')) AS note_id,
    bool_or(patient_id <> stay_id) AS patient_id,
    count(admitted_at) > 0 AS admission_date,
    count(discharged_at) > 0 AS discharge_date,
    count(age) > 0 AS age,
    count(sex) > 0 AS sex,
    count(department) > 0 AS department,
    count(af_label) > 0 AS af_label,
    EXISTS (FROM core.diagnoses WHERE source = getvariable('source') AND file IS NULL) AS icd_codes
FROM core.stays
WHERE source = getvariable('source')
