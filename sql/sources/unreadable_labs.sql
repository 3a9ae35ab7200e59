-- Results that would be stored with a wrong value: an unknown unit, or none where ours cannot be the one meant.
SELECT
    "row",
    test,
    CASE
        WHEN unit IS NOT NULL THEN 'has a unit that afqi does not know. Use one of: ' || known_units
        WHEN value > high OR value < low THEN 'has no unit, and is implausible in ours. Add a unit: ' || known_units
    END AS cause
FROM lab_results
INNER JOIN (
    SELECT
        test,
        string_agg(unit, ', ') AS known_units
    FROM list_lab_units
    GROUP BY test
) USING (test)
WHERE value IS NULL OR (unit IS NULL AND (value > high OR value < low))
ORDER BY "row"
