-- What the codes say of a stay: its own, or else a lasting concept's first code in an earlier stay. Later stays never
-- count, and AF counts only from the stay's own.
-- inputs: candidates, coded_concepts
-- columns: source, stay_id, finding, code, coded_in, value
-- kept: view
WITH first_coded AS (
    SELECT source, patient_id, concept, min({ 'known_at': known_at, 'code': code, 'stay_id': stay_id }) AS earliest
    FROM coded_concepts
    WHERE known_at IS NOT NULL AND lasting
    GROUP BY source, patient_id, concept
),

coded AS (
    SELECT source, stay_id, concept AS finding, code, stay_id AS coded_in, false AS is_earlier
    FROM coded_concepts
    WHERE concept <> 'af' AND NOT starts_with(concept, 'af_')
    UNION ALL
    SELECT
        source, stay_id, if(concept = 'af', 'af_in_earlier_stay', concept) AS finding, earliest.code,
        earliest.stay_id AS coded_in, true AS is_earlier
    FROM candidates
    INNER JOIN first_coded USING (source, patient_id)
    WHERE earliest.known_at < ended_at
),

concepts AS (
    SELECT * EXCLUDE (is_earlier) FROM coded
    QUALIFY row_number() OVER (PARTITION BY source, stay_id, finding ORDER BY is_earlier, code) = 1
)

SELECT *, 'true' AS value FROM concepts
UNION ALL
SELECT * REPLACE ('no_anticoagulant_reason' AS finding), 'appendage_closure' AS value
FROM concepts
WHERE finding = 'appendage_closure'
UNION ALL
SELECT
    source, stay_id, unnest(['af', 'af_type', 'af_subtype']) AS finding, af_codes[1] AS code,
    if(af_codes IS NULL, NULL, stay_id) AS coded_in,
    unnest([
        af_coded::VARCHAR,
        coalesce(
            list_filter(['permanent', 'persistent', 'paroxysmal'], LAMBDA each: list_contains(coded_types, each))[1],
            CASE WHEN coded_types = ['flutter'] THEN 'flutter' END
        ),
        coded_subtype
    ]) AS value
FROM candidates
UNION ALL
SELECT source, stay_id, 'admitted_for_af' AS finding, min(code) AS code, stay_id AS coded_in, 'true' AS value
FROM coded_concepts
WHERE concept = 'af' AND is_principal
GROUP BY source, stay_id
