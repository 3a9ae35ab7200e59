-- A stay takes each fact from the last of its letters that gives it. A missing patient is the stay itself, unless
-- that is another patient's number. Cardiologie and CARDIOLOGIE are one department, under its commonest spelling.
WITH spellings AS (
    SELECT
        department,
        first(department) OVER (PARTITION BY lower(department) ORDER BY count(*) DESC, department ASC) AS spelling
    FROM current_letters
    GROUP BY department
),

stays AS (
    SELECT
        stay_id,
        min(letters.patient_id) AS patient_id,
        1 + coalesce(min(letters.patient_id) <> max(letters.patient_id), false)::INTEGER AS patient_count,
        min(admitted_at) AS admitted_at,
        coalesce(max(discharged_at), min(letters.written_at)) AS discharged_at,
        arg_max(age, position) AS age,
        arg_max(sex, position) AS sex,
        arg_max(spelling, position) AS department,
        list(spelling) AS departments,
        bool_or(died) AS died,
        bool_or(af_label) AS af_label,
        arg_max(letters.file, position) AS file,
        arg_max(letters.row_number, position) AS row_number
    FROM current_letters AS letters
    INNER JOIN core.notes USING (source, note_id, stay_id)
    LEFT JOIN spellings USING (department)
    GROUP BY stay_id
)

SELECT
    * REPLACE (
        coalesce(patient_id, if(stay_id IN (SELECT patient_id FROM current_letters), 'stay-', '') || stay_id)
            AS patient_id
    ),
    CASE WHEN department IS NULL AND getvariable('all_cardiology') THEN true END AS cardiology,
    discharged_at::DATE AS discharge_date,
    year(discharged_at) AS discharge_year
FROM stays
