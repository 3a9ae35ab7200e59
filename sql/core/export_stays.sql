-- A stay takes each fact from the first row in precedence that gives it. A missing patient is the stay itself,
-- unless that is another patient's number.
WITH stays AS (
    SELECT
        stay_id,
        min(patient_id) AS patient_id,
        1 + coalesce(min(patient_id) <> max(patient_id), false)::INTEGER AS patient_count,
        coalesce(min(admitted_at) FILTER (is_listed), min(admitted_at)) AS admitted_at,
        coalesce(max(discharged_at) FILTER (is_listed), max(discharged_at), min(written_at)) AS discharged_at,
        arg_max(age, precedence) AS age,
        arg_max(sex, precedence) AS sex,
        arg_max(spelling, precedence) AS department,
        list(spelling) AS departments,
        bool_or(died) AS died,
        arg_max(died_on, precedence) AS died_on,
        bool_or(af_label) AS af_label,
        arg_max(file, precedence) AS file,
        arg_max(row_number, precedence) AS row_number
    FROM stay_rows
    LEFT JOIN usual_spellings ON name = '' AND department = value
    GROUP BY stay_id
)

SELECT
    * REPLACE (
        coalesce(patient_id, if(stay_id IN (SELECT patient_id FROM stay_rows), 'stay-', '') || stay_id) AS patient_id,
        coalesce(died, died_on <= discharged_at::DATE) AS died
    ),
    CASE WHEN department IS NULL AND getvariable('all_cardiology') THEN true END AS cardiology,
    discharged_at::DATE AS discharge_date,
    year(discharged_at) AS discharge_year
FROM stays
