-- Counts that never overlap, so a BI tool can sum them. Stays without a true date are not here.
-- inputs: qi_stays, af_stays
-- columns: source, indicator, month, department, cardiology, numerator, denominator, excluded, undetermined
-- kept: published
SELECT
    source,
    indicator,
    date_trunc('month', discharge_date)::DATE AS month,
    coalesce(department, 'unknown') AS department,
    bool_or(cardiology) AS cardiology,
    count(*) FILTER (met) AS numerator,
    count(met) AS denominator,
    count(exclusion) AS excluded,
    count(*) FILTER (undetermined) AS undetermined
FROM qi_stays
INNER JOIN af_stays USING (source, stay_id)
WHERE discharge_date IS NOT NULL
GROUP BY ALL
ORDER BY ALL
