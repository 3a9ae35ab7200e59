-- Counts that never overlap, so a BI tool can sum them. Stays without a true date are not here.
-- inputs: qi_proportions, af_stays
-- columns: source, indicator, month, department, cardiology, numerator, denominator, excluded, undetermined
-- kept: published
WITH departments AS (
    SELECT
        source,
        date_trunc('month', discharge_date)::DATE AS month,
        coalesce(department, 'unknown') AS dimension_value,
        bool_or(cardiology) AS cardiology
    FROM af_stays
    GROUP BY ALL
)

SELECT
    source, indicator, month, dimension_value AS department, cardiology, numerator, denominator, excluded, undetermined
FROM qi_proportions
INNER JOIN departments USING (source, dimension_value)
WHERE population = 'all' AND period_type = 'month' AND dimension = 'department' AND period = strftime(month, '%Y-%m')
ORDER BY ALL
