-- Every claim and every decision in force, and which of them `counts`: the only place where one origin goes before
-- another. A decision holds for the letters that the reviewer saw. A "no" from anything but a reviewer or the
-- source's record may be mere silence, so it gives way to any "yes", as a vague answer does to an exact one.
-- inputs: claims, decisions, candidates
-- columns: source, stay_id, finding, value, number, origin, precedence, counts, code, coded_in, note_id, start, end
-- kept: published
WITH said AS (
    SELECT * FROM claims
    UNION ALL BY NAME
    SELECT
        source, stay_id, field AS finding, value, try_cast(value AS DOUBLE) AS number, 'review' AS origin,
        true AS admitted
    FROM decisions
    SEMI JOIN (SELECT * FROM candidates WHERE left_out IS NULL) USING (source, stay_id, letters_hash)
),

judged AS (
    SELECT
        *,
        finding = 'af' AND CASE getvariable('af_from')
            WHEN 'codes' THEN origin IN ('text', 'model')
            WHEN 'text' THEN origin = 'code'
            ELSE false
        END AS switched_off,
        origin NOT IN ('review', 'record') AND (
            value IN ('false', 'uncertain', 'hypothetical', 'unspecified', 'chronic', 'measured')
            OR (origin = 'code' AND value = 'flutter')
        ) AS gives_way,
        list_position(['review', 'record', 'prescription', 'lab', 'text', 'model', 'code'], origin) AS place,
        1::BIGINT << (32 * (NOT admitted)::INTEGER + 16 * switched_off::INTEGER + 8 * gives_way::INTEGER + place)
            AS rank_bit
    FROM said
),

-- Each rank is a bit, the best the lowest. Counting the bits below a claim's own spares a sort of all claims.
contested AS (
    SELECT source, stay_id, finding, bit_or(rank_bit) AS rank_bits
    FROM judged
    GROUP BY source, stay_id, finding
    HAVING count(*) > 1
)

SELECT
    source, stay_id, finding, value, number, origin,
    CASE WHEN admitted THEN 1 + coalesce(bit_count(rank_bits & (rank_bit - 1)), 0) END::TINYINT AS precedence,
    admitted AND precedence = 1 AND NOT switched_off AS counts,
    code, coded_in, note_id, start, "end"
FROM judged
LEFT JOIN contested USING (source, stay_id, finding)
