-- Where each point of the computed score comes from: a code and its stay, a span of a letter, the source's record
-- or a reviewer. A factor has a row for each of these that gives it.
-- inputs: af_stays, findings
-- columns: source, stay_id, factor, points, basis, code, coded_in, note_id, start, end
-- kept: published
WITH points AS (
    UNPIVOT (SELECT source, stay_id, COLUMNS('(.*)_points') AS "\1" FROM af_stays)
    ON COLUMNS(* EXCLUDE (source, stay_id)) INTO NAME finding VALUE points
)

SELECT
    source, stay_id, finding AS factor, points, if(origin = 'code', 'codes', origin) AS basis, code, coded_in,
    note_id, start, "end"
FROM points
INNER JOIN findings USING (source, stay_id, finding)
WHERE points > 0 AND value <> 'false'
