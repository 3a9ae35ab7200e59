-- ESC quality indicator 01.3: a serum creatinine in the stay, from the laboratory or in the letter.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id,
    'creatinine_measured' IN has AS met,
    NOT met AND NOT labs_cover_stay AS undetermined,
    CASE
        WHEN age < 18 THEN 'under_18'
        WHEN NOT has_note AND NOT labs_cover_stay AND NOT met THEN 'no_note'
    END AS exclusion
FROM af_stays
