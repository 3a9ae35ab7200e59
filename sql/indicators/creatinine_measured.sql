-- ESC quality indicator 01.3: a serum creatinine in the stay, from the laboratory or in the letter.
SELECT
    source,
    stay_id,
    creatinine_measured AS met,
    NOT creatinine_measured AND NOT labs_cover_stay AS undetermined,
    CASE
        WHEN age < 18 THEN 'under_18'
        WHEN NOT has_note AND NOT labs_cover_stay AND NOT creatinine_measured THEN 'no_note'
    END AS exclusion
FROM af_stays
