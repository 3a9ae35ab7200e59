-- Where each point of the computed score comes from: a code and its stay, a span of a letter, the source's record
-- or a reviewer. A factor that both codes and text give has a row for each.
WITH points AS (
    SELECT * FROM (
        UNPIVOT (SELECT source, stay_id, COLUMNS('(.*)_points') AS "\1" FROM af_stays)
        ON COLUMNS(* EXCLUDE (source, stay_id)) INTO NAME factor VALUE points
    )
    WHERE points > 0
),

found AS (
    SELECT
        source,
        stay_id,
        if(concept IN ('myocardial_infarction', 'coronary_disease', 'arterial_disease'), 'vascular_disease', concept)
            AS factor,
        'codes' AS basis,
        code,
        coded_in
    FROM coded_history
    SEMI JOIN af_stays USING (source, stay_id)
    UNION ALL BY NAME
    SELECT source, stay_id, concept AS factor, 'text' AS basis, note_id, start, "end"
    FROM stay_notes
    SEMI JOIN af_stays USING (source, stay_id)
    INNER JOIN evidence USING (language, text_hash)
    UNION ALL BY NAME
    SELECT source, stay_id, unnest(reviewed_fields) AS factor, 'review' AS basis FROM af_stays
    UNION ALL BY NAME
    SELECT source, stay_id, 'age' AS factor, 'record' AS basis FROM af_stays
    WHERE record_age IS NOT NULL
    UNION ALL BY NAME
    SELECT source, stay_id, 'sex' AS factor, 'record' AS basis FROM af_stays
    WHERE record_sex IS NOT NULL
)

SELECT
    points.*,
    coalesce(basis, 'text') AS basis,
    code,
    coded_in,
    note_id,
    start,
    "end"
FROM points
LEFT JOIN found USING (source, stay_id, factor)
