-- What the promoted models say of a stay: AF in any letter; the type and the score of the last letter that has one.
-- A model `overrules` the rules only if it has won that right, and has read every letter of the stay.
-- inputs: stay_notes, predictions, letter_findings
-- columns: source, stay_id, finding, value, number, overrules
WITH letters AS (
    SELECT
        *,
        count(*) OVER (PARTITION BY source, stay_id) AS letter_count,
        text_id IN (SELECT text_id FROM letter_findings WHERE finding = 'af' AND value = 'true') AS has_af
    FROM stay_notes
    WHERE source IN (SELECT predicted.source FROM stay_notes AS predicted SEMI JOIN predictions USING (language))
)

SELECT
    source, stay_id, finding,
    arg_max(value, (value NOT IN ('false', 'none'), position)) AS value,
    max(number) AS number,
    bool_and(model_overrules) AND (finding <> 'af' OR count(*) = max(letter_count)) AS overrules
FROM letters
INNER JOIN predictions USING (language, text_hash)
WHERE finding <> 'af_type' OR (has_af AND value <> 'unspecified')
GROUP BY source, stay_id, finding
