-- How each stay's rows spell its department, which has no `name`, and its groups.
WITH cells AS (
    SELECT stay_id, '' AS name, department AS value FROM stay_rows
    UNION ALL
    SELECT stay_id, unnest(groups).name AS name, unnest(groups).value AS value FROM stay_rows
)

SELECT stay_id, name, value, count(*) AS size
FROM cells
WHERE value IS NOT NULL
GROUP BY stay_id, name, value
