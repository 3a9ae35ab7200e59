-- inputs: sources, list_indicators
-- columns: source, indicator, direction, title, numerator_definition, denominator_definition
-- kept: published
SELECT source, list_indicators.*
FROM sources
CROSS JOIN list_indicators
