-- The open gaps of living patients: a list for chart review, and not advice.
-- inputs: open_gaps, patients, source_dates
-- columns: source, patient_id, gap, since, stay_id, reviewed, undetermined, evidence_date, evidence_age_days
-- kept: published
SELECT
    source, patient_id, gap, true_date(open_since, data_through) AS since, stay_id, reviewed, undetermined,
    evidence_date, evidence_age_days
FROM open_gaps
INNER JOIN patients USING (source, patient_id)
LEFT JOIN source_dates USING (source)
