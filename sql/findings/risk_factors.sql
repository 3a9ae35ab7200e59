-- The input of score_points.sql.
SELECT * FROM stay_findings
WHERE af
