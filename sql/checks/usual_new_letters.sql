-- How many letters a load usually adds: the median of the last two weeks' loads, once there are three.
WITH loads AS (
    SELECT notes - lag(notes) OVER (ORDER BY run_id) AS added
    FROM state.runs
    WHERE source = getvariable('source') AND status = 'done' AND files_read > 0
    ORDER BY run_id DESC
    LIMIT 14
)

SELECT CASE WHEN count(added) >= 3 THEN median(added) END AS usual
FROM loads
