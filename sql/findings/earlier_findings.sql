-- What was known of the patient by the end of each stay: all that was true before it, the last coronary event, and
-- a weight of the year before.
-- inputs: timeline, stay_summary, af_patients
-- columns: source, stay_id, before, coronary_event_on, earlier_weight
-- kept: private
WITH stays AS (
    SELECT source, stay_id, patient_id, ended_at FROM stay_summary
    SEMI JOIN af_patients USING (source, patient_id)
    WHERE in_slice(patient_id)
),

first_seen AS (
    SELECT source, patient_id, finding, min(known_at) AS known_at
    FROM timeline
    WHERE counts AND value = 'true' AND year(known_at) > 1 AND in_slice(patient_id)
    GROUP BY source, patient_id, finding
),

before AS (
    SELECT source, stay_id, list(finding) AS before
    FROM stays
    INNER JOIN first_seen USING (source, patient_id)
    WHERE known_at < ended_at
    GROUP BY source, stay_id
),

dated AS (
    SELECT
        source, stays.stay_id,
        max(coronary_day(finding, value, known_at, coded_in = timeline.stay_id)) AS coronary_event_on,
        arg_max(number, (known_at, number))
        FILTER (finding = 'weight_kg' AND counts AND ended_at::DATE - known_at::DATE <= 365) AS earlier_weight
    FROM stays
    INNER JOIN timeline USING (source, patient_id)
    WHERE
        (known_at <= ended_at OR stays.stay_id = timeline.stay_id)
        AND (finding = 'weight_kg' OR finding LIKE 'coronary_event%')
    GROUP BY source, stays.stay_id
)

SELECT source, stay_id, before, coronary_event_on, earlier_weight
FROM before
FULL JOIN dated USING (source, stay_id)
