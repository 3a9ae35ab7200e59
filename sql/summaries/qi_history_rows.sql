-- Tonight's headlines, with what made them, so that a number once presented can be found again.
-- inputs: mart.headlines, state.runs
-- columns: *, rule_version, models
SELECT
    run_id, source, started_at AS run_at, indicator, population, numerator, denominator, proportion, ci_low, ci_high,
    rule_version, models
FROM mart.headlines
INNER JOIN state.runs USING (source, run_id)
