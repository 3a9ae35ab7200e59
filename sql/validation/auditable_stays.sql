-- The stays that an audit can speak for: those behind a source's headlines that have a letter to read.
-- inputs: stay_summary, headline_populations
-- columns: source, population, stay_id, patient_id, letters_hash
SELECT
    source, population, stay_id, coalesce(patient_id, stay_id) AS patient_id, letters_hash
FROM stay_summary
INNER JOIN headline_populations USING (source)
WHERE has_note AND list_contains(populations(cardiology), population)
