-- AF stays with what the indicators share: exclusions, groups, and the score without its point for sex.
-- "2 or more in men, 3 or more in women" is the same as 2 or more without that point.
SELECT
    *,
    CASE WHEN age < 18 THEN 'under_18' WHEN NOT has_note THEN 'no_note' END AS note_exclusion,
    coalesce(note_exclusion, CASE WHEN died THEN 'died' WHEN hospice THEN 'hospice' END) AS discharge_exclusion,
    coalesce(
        discharge_exclusion,
        CASE
            WHEN af_postoperative THEN 'postoperative_af'
            WHEN mechanical_valve THEN 'mechanical_valve'
            WHEN mitral_stenosis THEN 'mitral_stenosis'
        END
    ) AS guideline_exclusion,
    CASE WHEN NOT anticoagulant THEN no_anticoagulant_reason END AS untreated_exclusion,
    NOT anticoagulant AND NOT discharge_drugs_listed AND anticoagulant_reviewed IS NULL AS anticoagulant_undetermined,
    score_min - (sex IS DISTINCT FROM 'M')::INTEGER AS sexless_min,
    score_max - (sex IS NOT DISTINCT FROM 'F')::INTEGER AS sexless_max,
    CASE WHEN age < 65 THEN '18-64' WHEN age < 75 THEN '65-74' WHEN age >= 75 THEN '75+' END AS age_band
FROM score_points
