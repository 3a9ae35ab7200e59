-- Like departments, the values of a group go by their commonest spelling.
WITH cells AS (
    SELECT
        stay_id,
        precedence,
        unnest(groups).name AS name,
        unnest(groups).value AS value
    FROM stay_rows
),

spellings AS (
    SELECT
        name,
        value,
        first(value) OVER (PARTITION BY name, lower(value) ORDER BY count(*) DESC, value ASC) AS spelling
    FROM cells
    GROUP BY name, value
)

SELECT
    stay_id,
    name,
    arg_max(spelling, precedence) AS value
FROM cells
INNER JOIN spellings USING (name, value)
WHERE name IN getvariable('groups')
GROUP BY stay_id, name
