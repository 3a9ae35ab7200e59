WITH cells AS (
    SELECT
        stay_id,
        precedence,
        unnest(groups).name AS name,
        unnest(groups).value AS value
    FROM stay_rows
)

SELECT
    stay_id,
    name,
    arg_max(spelling, precedence) AS value
FROM cells
INNER JOIN usual_spellings USING (name, value)
WHERE name IN getvariable('groups')
GROUP BY stay_id, name
