-- A source's headlines are about its cardiology stays, where it has any.
-- inputs: sources, stay_summary
-- columns: source, population
SELECT
    source,
    if(bool_or(cardiology), 'cardiology', 'all') AS population
FROM sources
LEFT JOIN stay_summary USING (source)
GROUP BY source
