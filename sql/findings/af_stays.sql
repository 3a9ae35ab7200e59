-- AF stays with what the indicators share, all derived from the findings that count.
-- "2 or more in men, 3 or more in women" is the same as 2 or more without the point for sex.
-- inputs: score_points, list_scores, lab_sources
-- columns: *, score, score_stated, score_min, score_max, stated_va, sexless_min, sexless_max, anticoagulant,
--   no_anticoagulant_reason, discharge_drugs_listed, anticoagulant_undetermined, labs_cover_stay, age_band,
--   note_exclusion, discharge_exclusion, guideline_exclusion, untreated_exclusion
SELECT
    score_points.*,
    coalesce(said['score'], CASE WHEN has_note THEN 'none' END) AS score,
    score NOT IN ('none', 'va') AS score_stated,
    low AS score_min,
    high AS score_max,
    CASE WHEN score <> 'none' THEN said['stated_va']::INTEGER END AS stated_va,
    score_min - (sex IS DISTINCT FROM 'M')::INTEGER AS sexless_min,
    score_max - (sex IS NOT DISTINCT FROM 'F')::INTEGER AS sexless_max,
    shows(said['anticoagulant'], has_note) AS anticoagulant,
    nullif(said['no_anticoagulant_reason'], 'none') AS no_anticoagulant_reason,
    'discharge_drugs_listed' IN has AS discharge_drugs_listed,
    NOT anticoagulant AND NOT discharge_drugs_listed AND 'anticoagulant' NOT IN reviewed AS anticoagulant_undetermined,
    -- Without its first day, a stay's results cannot all be found.
    admitted_at IS NOT NULL AND source IN (SELECT source FROM lab_sources) AS labs_cover_stay,
    CASE WHEN age < 65 THEN '18-64' WHEN age < 75 THEN '65-74' WHEN age >= 75 THEN '75+' END AS age_band,
    CASE WHEN age < 18 THEN 'under_18' WHEN NOT has_note THEN 'no_note' END AS note_exclusion,
    coalesce(note_exclusion, CASE WHEN died THEN 'died' WHEN 'hospice' IN has THEN 'hospice' END) AS discharge_exclusion,
    CASE
        WHEN discharge_exclusion IS NOT NULL THEN discharge_exclusion
        WHEN 'af_postoperative' IN has AND ('af_in_earlier_stay' NOT IN has OR 'af_postoperative' IN reviewed)
            THEN 'postoperative_af'
        WHEN 'mechanical_valve' IN has THEN 'mechanical_valve'
        WHEN 'mitral_stenosis' IN has THEN 'mitral_stenosis'
    END AS guideline_exclusion,
    CASE WHEN NOT anticoagulant THEN no_anticoagulant_reason END AS untreated_exclusion
FROM score_points
LEFT JOIN list_scores ON said['score'] = label
