-- MIMIC shifts each patient's years. The middle of anchor_year_group estimates the real year of anchor_year.
SELECT
    patient_id,
    CASE WHEN gender IN ('F', 'M') THEN gender END AS sex,
    anchor_age,
    anchor_year,
    dod AS died_on,
    try_cast(left(anchor_year_group, 4) AS INTEGER) + 1 AS real_anchor_year
FROM file_rows
