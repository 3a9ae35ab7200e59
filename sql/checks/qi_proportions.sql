SELECT
    numerator,
    denominator,
    (proportion >= ci_low - 1e-9 AND proportion <= ci_high + 1e-9 AND ci_low >= 0 AND ci_high <= 1) IS NOT false
        AS in_interval
FROM mart.qi_proportions
WHERE source = getvariable('source')
