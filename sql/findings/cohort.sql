-- Adult stays. `age` and `sex` are the source's own; those of `scores` may come from the letter.
-- inputs: stay_summary
-- columns: source, stay_id, patient_id, cardiology, department, discharge_date, period_window, age, sex, died,
--   has_note, af_coded, no_note_reason
-- kept: published
SELECT
    source, stay_id, patient_id, cardiology, department, discharge_date, period_window,
    record_age AS age, record_sex AS sex, died, has_note, af_coded, no_note_reason
FROM stay_summary
