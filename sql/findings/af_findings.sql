-- The findings that count, for each AF stay: `has` lists those that are true, and `said` gives any one's value.
-- inputs: findings, stay_summary
-- columns: *, has, said, reviewed
WITH decided AS (
    SELECT
        source, stay_id,
        list(finding) FILTER (value = 'true') AS has,
        map(list(finding), list(value)) AS said,
        list(finding) FILTER (origin = 'review') AS reviewed
    FROM findings
    SEMI JOIN (SELECT * FROM stay_summary WHERE af) USING (source, stay_id)
    WHERE counts
    GROUP BY source, stay_id
)

SELECT stay_summary.* EXCLUDE (run_id), has, said, coalesce(reviewed, []) AS reviewed
FROM stay_summary
INNER JOIN decided USING (source, stay_id)
