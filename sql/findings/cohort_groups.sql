-- Each stay's value in each column that its source keeps under `groups`.
-- inputs: core.stay_groups, group_names, stay_summary
-- columns: source, stay_id, dimension, dimension_value
-- kept: published
SELECT source, stay_id, name AS dimension, coalesce(min(given.value), 'unknown') AS dimension_value
FROM stay_summary
INNER JOIN group_names USING (source)
LEFT JOIN core.stay_groups AS given USING (source, stay_id, name)
GROUP BY source, stay_id, name
