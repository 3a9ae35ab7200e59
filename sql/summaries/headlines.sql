-- inputs: qi_proportions, headline_populations, list_indicators
-- columns: source, indicator, population, numerator, denominator, excluded, undetermined, patients, proportion, ci_low,
--   ci_high, provisional
-- kept: published
SELECT qi_proportions.* EXCLUDE (run_id, period_type, period, dimension, dimension_value)
FROM qi_proportions
SEMI JOIN headline_populations USING (source, population)
INNER JOIN (SELECT indicator, row_number() OVER () AS place FROM list_indicators) USING (indicator)
WHERE period_type = 'all' AND dimension = 'all'
ORDER BY source, place
