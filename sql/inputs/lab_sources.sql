-- The sources that deliver their stays' creatinine results, so that a missing one was not measured.
-- inputs: stay_events
-- columns: source
SELECT DISTINCT source FROM stay_events
WHERE kind = 'lab' AND code = 'creatinine' AND stay_id IS NOT NULL
