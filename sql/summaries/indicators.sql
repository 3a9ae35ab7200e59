SELECT
    source,
    list_indicators.*
FROM sources
CROSS JOIN list_indicators
