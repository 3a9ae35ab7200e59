-- The gaps in each patient's latest state. A gap began with the first of the AF stays that have shown it without a
-- break. A reviewer's verdict holds for the stay that gives the evidence.
-- inputs: judged_care, timeline, findings
-- columns: source, patient_id, gap, open_since, stay_id, reviewed, undetermined
-- kept: private
WITH shown AS (
    SELECT
        source, patient_id, unnest(gaps) AS gap, coalesce(drugs_in, last_af_stay) AS stay_id,
        anticoagulant_undetermined, coalesce(drugs_at, ended_at) AS shown_at
    FROM judged_care
    WHERE judged_care.stay_id IS NULL
),

history AS (
    SELECT source, patient_id, gap, ended_at AS known_at, gap IN gaps AS is_open
    FROM shown
    INNER JOIN judged_care USING (source, patient_id)
    WHERE judged_care.stay_id IS NOT NULL AND anticoagulant IS NOT NULL
    UNION ALL
    SELECT source, patient_id, 'untreated' AS gap, known_at, false AS is_open FROM timeline
    WHERE finding = 'anticoagulant' AND value = 'true' AND counts
),

beginnings AS (
    SELECT source, patient_id, gap, min(known_at) AS began_at
    FROM (
        SELECT *, max(known_at) FILTER (NOT is_open) OVER (PARTITION BY source, patient_id, gap) AS closed_at
        FROM history
    )
    WHERE is_open AND coalesce(known_at > closed_at, true)
    GROUP BY source, patient_id, gap
),

verdicts AS (
    SELECT
        source, stay_id, if(finding = 'anticoagulant', 'untreated', substr(finding, 5)) AS gap,
        bool_and(finding = 'anticoagulant' OR value = 'true') AS confirmed
    FROM findings
    WHERE origin = 'review' AND (starts_with(finding, 'gap_') OR (finding = 'anticoagulant' AND value = 'false'))
    GROUP BY ALL
)

SELECT
    source, patient_id, gap, least(began_at, shown_at) AS open_since, stay_id,
    confirmed IS NOT NULL AS reviewed, gap = 'untreated' AND anticoagulant_undetermined AS undetermined
FROM shown
LEFT JOIN beginnings USING (source, patient_id, gap)
LEFT JOIN verdicts USING (source, stay_id, gap)
WHERE confirmed IS NOT false
