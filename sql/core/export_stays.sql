-- A stay takes each fact from the last of its letters that gives it. A missing patient is the stay itself.
WITH letters AS (
    SELECT
        current_letters.*,
        notes.position
    FROM current_letters
    INNER JOIN core.notes AS notes USING (source, note_id)
),

stays AS (
    SELECT
        stay_id,
        coalesce(min(patient_id), stay_id) AS patient_id,
        1 + coalesce(min(patient_id) <> max(patient_id), false)::INTEGER AS patient_count,
        min(admitted_at) AS admitted_at,
        coalesce(max(discharged_at), min(written_at)) AS discharged_at,
        arg_max(age, position) AS age,
        arg_max(sex, position) AS sex,
        arg_max(department, position) AS department,
        bool_or(died) AS died,
        bool_or(af_label) AS af_label,
        arg_max(file, position) AS file,
        arg_max(row_number, position) AS row_number
    FROM letters
    GROUP BY stay_id
),

-- Cardiologie and CARDIOLOGIE are one department, under its commonest spelling.
spellings AS (
    SELECT
        department,
        first(department) OVER (PARTITION BY lower(department) ORDER BY count(*) DESC, department ASC) AS spelling
    FROM stays
    GROUP BY department
)

SELECT
    stays.* REPLACE (spelling AS department),
    discharged_at::DATE AS discharge_date,
    year(discharged_at) AS discharge_year
FROM stays
LEFT JOIN spellings USING (department)
