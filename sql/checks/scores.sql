SELECT
    hash(stay_id) AS stay_key,
    score_min::DOUBLE AS score_min,
    score_max::DOUBLE AS score_max,
    computed_score::DOUBLE AS computed_score
FROM mart.scores
WHERE source = getvariable('source')
