-- A source's headlines are about its cardiology stays, where it has any.
SELECT
    source,
    if(bool_or(cardiology), 'cardiology', 'all') AS population
FROM sources
LEFT JOIN stay_findings USING (source)
GROUP BY source
