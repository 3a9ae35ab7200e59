-- The findings of each AF stay. `has` lists those that are true, `said` gives the value of any, and `own` lists those
-- that the stay's own record speaks of. `ever` adds what was true before, unless a reviewer denies it here.
-- inputs: findings, stay_summary, earlier_findings
-- columns: *, has, said, reviewed, own, doses, before, ever, coronary_event_on, earlier_weight
-- kept: view
WITH decided AS (
    SELECT
        source, stay_id,
        list(finding) FILTER (counts AND value = 'true') AS has,
        map(list(finding) FILTER (counts), list(value) FILTER (counts)) AS said,
        coalesce(list(finding) FILTER (origin = 'review'), []) AS reviewed,
        list(finding) FILTER (origin <> 'code' OR coded_in = stay_id) AS own,
        list({ 'place': precedence, 'drug': code, 'mg': number }) FILTER (finding = 'anticoagulant_daily_mg') AS doses
    FROM findings
    SEMI JOIN (SELECT * FROM stay_summary WHERE af AND in_slice(patient_id)) USING (source, stay_id)
    GROUP BY source, stay_id
)

SELECT
    stay_summary.*, has, said, reviewed, own, doses,
    coalesce(earlier_findings.before, []) AS before,
    list_concat(has, list_filter(earlier_findings.before, LAMBDA each: each NOT IN reviewed)) AS ever,
    coronary_event_on, earlier_weight
FROM stay_summary
INNER JOIN decided USING (source, stay_id)
LEFT JOIN earlier_findings USING (source, stay_id)
