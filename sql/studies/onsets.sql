-- Each patient with an AF code, their first coded stay, and what keeps them out of the onset cohort as far as the
-- night's findings show. The day before admission belongs to the stay: the emergency room saw the same episode.
-- A source without any letter cannot confirm anything, so there the codes alone decide.
-- inputs: mart.stay_summary, mart.findings, coded_concepts
-- columns: *, exclusion
WITH stays AS (
    SELECT
        *,
        coalesce(admitted_at, discharged_at)::DATE AS began_on,
        coalesce(discharged_at, admitted_at)::DATE AS ended_on,
        coalesce(af_reviewed, af_text) AS confirmed
    FROM mart.stay_summary
    LEFT JOIN (
        SELECT source, stay_id, map(list(finding), list(value)) AS decided
        FROM mart.findings
        WHERE origin = 'review'
        GROUP BY ALL
    ) USING (source, stay_id)
    WHERE source = getvariable('source')
),

first_stays AS (
    SELECT * FROM stays
    WHERE af_coded
    QUALIFY
        row_number() OVER (PARTITION BY patient_id ORDER BY ended_on ASC NULLS FIRST, confirmed DESC, stay_id ASC) = 1
),

first_codes AS (
    SELECT
        patient_id,
        min(known_at)::DATE AS first_coded_on
    FROM coded_concepts
    WHERE source = getvariable('source') AND concept = 'af'
    GROUP BY patient_id
),

first_letters AS (
    SELECT
        patient_id,
        min(ended_on) AS first_written_on
    FROM stays
    WHERE confirmed
    GROUP BY patient_id
)

SELECT
    patient_id,
    stay_id,
    began_on,
    ended_on AS onset_on,
    confirmed,
    record_age,
    record_sex,
    coded_types,
    type_reviewed,
    decided['heart_failure']::BOOLEAN AS heart_failure_reviewed,
    decided['hypertension']::BOOLEAN AS hypertension_reviewed,
    decided['diabetes']::BOOLEAN AS diabetes_reviewed,
    decided['stroke']::BOOLEAN AS stroke_reviewed,
    decided['vascular_disease']::BOOLEAN AS vascular_disease_reviewed,
    decided['anticoagulant']::BOOLEAN AS anticoagulant_reviewed,
    CASE
        WHEN stay_id IS NULL OR first_coded_on < began_on - 1 THEN 'first_coded_elsewhere'
        WHEN ended_on IS NULL THEN 'undated'
        WHEN confirmed IS NULL AND (SELECT bool_or(stays.has_note) FROM stays) THEN 'no_letter'
        WHEN NOT confirmed THEN 'not_confirmed'
        WHEN first_written_on < began_on - 1 THEN 'earlier_letter'
        WHEN died THEN 'died'
    END AS exclusion
FROM first_stays
FULL JOIN first_codes USING (patient_id)
LEFT JOIN first_letters USING (patient_id)
ORDER BY patient_id
