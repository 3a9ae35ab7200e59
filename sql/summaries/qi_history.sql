-- Tonight's headlines, with what made them, so that a number once presented can be found again.
SELECT
    tonight.run_id,
    source,
    started_at AS run_at,
    indicator,
    population,
    numerator,
    denominator,
    proportion,
    ci_low,
    ci_high,
    rule_version,
    models
FROM mart.headlines
INNER JOIN (SELECT * FROM state.runs WHERE run_id = getvariable('run_id')) AS tonight USING (source)
