-- The computed CHA2DS2-VASc among the headline population's AF stays. It needs no letters.
-- inputs: scores, stay_summary, headline_populations
-- columns: source, population, computed_score, count, inpatient_anticoagulant, share_of_af
-- kept: published
SELECT
    source, population, computed_score, count(*) AS count,
    sum(inpatient_anticoagulant::INTEGER)::BIGINT AS inpatient_anticoagulant,
    count(*) / sum(count(*)) OVER (PARTITION BY source) AS share_of_af
FROM scores
INNER JOIN stay_summary USING (source, stay_id)
INNER JOIN headline_populations USING (source)
WHERE cardiology OR population = 'all'
GROUP BY source, population, computed_score
QUALIFY computed_score IS NOT NULL
ORDER BY source, computed_score
