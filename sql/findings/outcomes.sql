-- The acute events coded within 365 days after each stay of a patient with AF, and whether the data cover that year.
-- The same event in a stay that follows within a day is a transfer, and not new.
-- inputs: candidates, af_patients, coded_concepts, unfollowed_stays
-- columns: source, stay_id, events, follow_up_exclusion
-- kept: private
WITH events AS (
    SELECT
        source, coded_concepts.patient_id, stay_id AS coded_in, concept, known_at,
        coalesce(admitted_at, known_at)::DATE AS happened_on
    FROM coded_concepts
    LEFT JOIN candidates USING (source, stay_id)
    WHERE concept IN ('acute_stroke', 'major_bleeding')
),

stays AS (
    SELECT * FROM candidates
    SEMI JOIN af_patients USING (source, patient_id)
),

later AS (
    SELECT source, stay_id, concept
    FROM stays
    INNER JOIN events USING (source, patient_id)
    GROUP BY source, stay_id, concept, ended_at
    HAVING max(happened_on - ended_at::DATE) FILTER (
        coded_in IS DISTINCT FROM stay_id AND known_at > ended_at AND happened_on - ended_at::DATE <= 365
    ) >= if(bool_or(coded_in = stay_id), 2, 0)
)

SELECT source, stay_id, coalesce(events, []) AS events, follow_up_exclusion
FROM stays
LEFT JOIN unfollowed_stays USING (source, stay_id)
LEFT JOIN (SELECT source, stay_id, list(concept) AS events FROM later GROUP BY ALL) USING (source, stay_id)
