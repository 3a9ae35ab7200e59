-- For each stay and concept, a code that shows it: this stay's own, or else the first from an earlier stay. Later
-- stays never count. A passing reason to anticoagulate, such as a cardioversion, counts only in its own stay.
WITH own AS (
    SELECT
        source,
        stay_id,
        concept,
        min(code) AS code,
        stay_id AS coded_in
    FROM coded_concepts
    WHERE stay_id IS NOT NULL AND concept <> 'af' AND NOT starts_with(concept, 'af_')
    GROUP BY source, stay_id, concept
),

first_coded AS (
    SELECT
        source,
        patient_id,
        concept,
        min({ 'known_at': known_at, 'code': code, 'stay_id': stay_id }) AS earliest
    FROM coded_concepts
    WHERE
        known_at IS NOT NULL AND NOT starts_with(concept, 'af_')
        AND concept NOT IN ('rhythm_procedure', 'other_indication')
    GROUP BY source, patient_id, concept
),

earlier AS (
    SELECT
        source,
        stays.stay_id,
        concept,
        earliest.code,
        earliest.stay_id AS coded_in
    FROM core.stays AS stays
    INNER JOIN first_coded USING (source, patient_id)
    WHERE earliest.known_at < coalesce(discharged_at, admitted_at)
)

SELECT * FROM own
UNION ALL
SELECT earlier.* FROM earlier ANTI JOIN own USING (source, stay_id, concept)
