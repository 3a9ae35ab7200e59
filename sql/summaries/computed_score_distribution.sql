-- The computed CHA2DS2-VASc among the headline population's AF stays. It needs no letters.
-- inputs: af_stays, headline_populations
-- columns: source, population, computed_score, count, inpatient_anticoagulant, share_of_af
-- kept: published
SELECT
    source, population, computed_score, count(*) AS count,
    CASE WHEN bool_or('inpatient_anticoagulant' IN said) THEN count(*) FILTER ('inpatient_anticoagulant' IN has) END
        AS inpatient_anticoagulant,
    count(*) / sum(count(*)) OVER (PARTITION BY source) AS share_of_af
FROM af_stays
INNER JOIN headline_populations USING (source)
WHERE cardiology OR population = 'all'
GROUP BY source, population, computed_score
QUALIFY computed_score IS NOT NULL
ORDER BY source, computed_score
