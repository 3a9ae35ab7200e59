-- The sources that had results before tonight. Those of format 1 do not tell what their answers rested on.
-- inputs: sources, state.qi_history, state.stay_inputs
-- columns: source, has_inputs
SELECT source, source IN (SELECT DISTINCT source FROM state.stay_inputs) AS has_inputs
FROM sources
SEMI JOIN state.qi_history USING (source)
