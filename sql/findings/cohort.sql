-- Adult stays. `age` and `sex` are the source's own; those of `scores` may come from the letter.
SELECT
    source,
    stay_id,
    patient_id,
    cardiology,
    department,
    discharge_date,
    period_window,
    record_age AS age,
    record_sex AS sex,
    died,
    has_note,
    af_coded
FROM stay_findings
