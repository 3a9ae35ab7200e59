-- The stated values among the headline population's AF stays with a letter.
-- inputs: af_stays, headline_populations
-- columns: source, population, score, count, share_of_stated, share_of_af
-- kept: published
WITH counts AS (
    SELECT
        source,
        population,
        CASE WHEN score_min IS NOT NULL THEN score END AS score,
        count(*) AS count
    FROM af_stays
    INNER JOIN headline_populations USING (source)
    WHERE note_exclusion IS NULL AND (cardiology OR population = 'all')
    GROUP BY ALL
)

SELECT
    *,
    count / sum(count) FILTER (score IS NOT NULL) OVER (PARTITION BY source) AS share_of_stated,
    count / sum(count) OVER (PARTITION BY source) AS share_of_af
FROM counts
QUALIFY score IS NOT NULL
ORDER BY source, score
