-- The one table that everything later reads: the machine's findings with reviewers' decisions applied. A decision
-- holds for the letters that the reviewer saw; once they change, it lapses and the stay returns to the queue.
WITH judged AS (
    SELECT
        decisions.*,
        decisions.letters_hash = machine_findings.letters_hash AS holds,
        CASE WHEN holds THEN value END AS answer
    FROM decisions
    INNER JOIN machine_findings USING (source, stay_id)
),

reviews AS (
    SELECT
        source,
        stay_id,
        list(field ORDER BY field) FILTER (holds) AS reviewed_fields,
        NOT bool_and(holds) AS letter_changed,
        max(answer) FILTER (field = 'af') = 'true' AS af_reviewed,
        max(answer) FILTER (field = 'af_type') AS type_reviewed,
        max(answer) FILTER (field = 'score') AS score_reviewed,
        max(answer) FILTER (field = 'anticoagulant') = 'true' AS anticoagulant_reviewed,
        max(answer) FILTER (field = 'no_anticoagulant_reason') AS reason_reviewed,
        max(answer) FILTER (field = 'heart_failure') = 'true' AS heart_failure_reviewed,
        max(answer) FILTER (field = 'hypertension') = 'true' AS hypertension_reviewed,
        max(answer) FILTER (field = 'diabetes') = 'true' AS diabetes_reviewed,
        max(answer) FILTER (field = 'stroke') = 'true' AS stroke_reviewed,
        max(answer) FILTER (field = 'vascular_disease') = 'true' AS vascular_disease_reviewed
    FROM judged
    GROUP BY source, stay_id
),

joined AS (
    SELECT
        *,
        -- With neither a letter nor codes, a risk factor is unknown rather than absent.
        CASE WHEN has_note OR icd_version IS NOT NULL THEN FALSE END AS not_found,
        -- A reviewed score is written as score_label does, or is 'blank', 'va' (only CHA2DS2-VA is given) or 'none'.
        try_cast(regexp_extract(score_reviewed, '\d+') AS INTEGER) AS first_number,
        try_cast(regexp_extract(score_reviewed, '\d+$') AS INTEGER) AS last_number,
        -- The machine's own answers, written as decisions are, so that a reviewer sees what is being overruled.
        af AS af_unreviewed,
        af_type AS af_type_unreviewed,
        coalesce(
            score_label(score_min, score_max),
            CASE WHEN score_stated THEN 'blank' WHEN va_documented THEN 'va' WHEN has_note THEN 'none' END
        ) AS score_unreviewed,
        anticoagulant AS anticoagulant_unreviewed,
        coalesce(no_anticoagulant_reason, 'none') AS no_anticoagulant_reason_unreviewed,
        heart_failure_basis IS NOT NULL OR not_found AS heart_failure_unreviewed,
        hypertension_basis IS NOT NULL OR not_found AS hypertension_unreviewed,
        diabetes_basis IS NOT NULL OR not_found AS diabetes_unreviewed,
        stroke_basis IS NOT NULL OR not_found AS stroke_unreviewed,
        vascular_disease_basis IS NOT NULL OR not_found AS vascular_disease_unreviewed
    FROM machine_findings
    LEFT JOIN reviews USING (source, stay_id)
)

SELECT
    * EXCLUDE (not_found, first_number, last_number) REPLACE (  -- noqa: AM04
        coalesce(af_reviewed, af) AS af,
        CASE WHEN coalesce(af_reviewed, af) THEN coalesce(type_reviewed, af_type) END AS af_type,
        coalesce(score_reviewed NOT IN ('none', 'va'), score_stated) AS score_stated,
        CASE score_reviewed WHEN 'none' THEN FALSE WHEN 'va' THEN TRUE ELSE va_documented END AS va_documented,
        if(score_reviewed = 'none', NULL, stated_va) AS stated_va,
        if(score_reviewed = 'va', 'none', score_reviewed) AS score_reviewed,
        CASE left(score_reviewed, 1)
            WHEN '>' THEN first_number + 1
            WHEN '<' THEN 0
            ELSE if(score_reviewed IS NULL, score_min, first_number)
        END::INTEGER AS score_min,
        CASE left(score_reviewed, 1)
            WHEN '>' THEN 9
            WHEN '<' THEN last_number - 1
            ELSE if(score_reviewed IS NULL, score_max, last_number)
        END::INTEGER AS score_max,
        score_conflict AND score_reviewed IS NULL AS score_conflict,
        coalesce(anticoagulant_reviewed, anticoagulant) AS anticoagulant,
        nullif(coalesce(reason_reviewed, no_anticoagulant_reason), 'none') AS no_anticoagulant_reason,
        if(heart_failure_reviewed IS NULL, heart_failure_basis, 'review') AS heart_failure_basis,
        if(hypertension_reviewed IS NULL, hypertension_basis, 'review') AS hypertension_basis,
        if(diabetes_reviewed IS NULL, diabetes_basis, 'review') AS diabetes_basis,
        if(stroke_reviewed IS NULL, stroke_basis, 'review') AS stroke_basis,
        if(vascular_disease_reviewed IS NULL, vascular_disease_basis, 'review') AS vascular_disease_basis
    ),
    coalesce(heart_failure_reviewed, heart_failure_unreviewed) AS heart_failure,
    coalesce(hypertension_reviewed, hypertension_unreviewed) AS hypertension,
    coalesce(diabetes_reviewed, diabetes_unreviewed) AS diabetes,
    coalesce(stroke_reviewed, stroke_unreviewed) AS stroke,
    coalesce(vascular_disease_reviewed, vascular_disease_unreviewed) AS vascular_disease
FROM joined
