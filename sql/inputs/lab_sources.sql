-- The sources that deliver their stays' creatinine results, so that a missing one was not measured.
-- inputs: coded_events
-- columns: source
SELECT DISTINCT source FROM coded_events
WHERE kind = 'lab' AND code = 'creatinine' AND stay_id IS NOT NULL
