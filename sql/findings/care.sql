-- What the indicators and the care gaps share, all derived from the findings that count.
-- "2 or more in men, 3 or more in women" is the same as 2 or more without the point for sex.
-- inputs: score_points, list_scores, list_drug_groups
-- columns: *, note_exclusion, discharge_exclusion, postoperative_exclusion, untreated_exclusion, class_one_2024
-- kept: view
SELECT
    score_points.*,
    coalesce(said['score'], CASE WHEN has_note THEN 'none' END) AS score,
    score NOT IN ('none', 'va') AS score_stated,
    low AS score_min,
    high AS score_max,
    CASE WHEN score <> 'none' THEN try_cast(said['stated_va'] AS INTEGER) END AS stated_va,
    score_min - (sex IS DISTINCT FROM 'M')::INTEGER AS sexless_min,
    score_max - (sex IS NOT DISTINCT FROM 'F')::INTEGER AS sexless_max,
    'discharge_drugs_listed' IN has AS discharge_drugs_listed,
    shows(said['anticoagulant'], has_note OR discharge_drugs_listed) AS anticoagulant,
    NOT anticoagulant AND NOT discharge_drugs_listed AND 'anticoagulant' NOT IN reviewed AS anticoagulant_undetermined,
    CASE WHEN anticoagulant THEN drug END AS anticoagulant_drug,
    anticoagulant AND coalesce('doac' IN groups, CASE WHEN 'vka' IN has THEN false WHEN 'doac' IN has THEN true END)
        AS doac,
    CASE WHEN doac THEN list_min(list_filter(doses, LAMBDA each: coalesce(each.drug = drug, true))).mg END AS daily_mg,
    shows(said['antiplatelet'], has_note OR discharge_drugs_listed) AS antiplatelet,
    nullif(
        coalesce(said['no_anticoagulant_reason'], CASE WHEN 'appendage_closure' IN ever THEN 'appendage_closure' END),
        'none'
    ) AS no_anticoagulant_reason,
    try_cast(said['creatinine'] AS DOUBLE) AS creatinine,
    if('weight_kg' IN said, try_cast(said['weight_kg'] AS DOUBLE), earlier_weight) AS weight_kg,
    has_any(ever, ['mechanical_valve', 'mitral_stenosis']) AS needs_vka,
    coalesce(
        said['recent_coronary_event'] = 'true', coalesce(ended_at::DATE, DATE '0001-01-01') - coronary_event_on <= 365,
        false
    ) AS recent_coronary_event,
    CASE WHEN age < 18 THEN 'under_18' WHEN NOT has_note THEN 'no_note' END AS note_exclusion,
    CASE
        WHEN age < 18 OR NOT discharge_drugs_listed AND NOT has_note THEN note_exclusion
        WHEN died THEN 'died'
        WHEN 'hospice' IN has THEN 'hospice'
    END AS discharge_exclusion,
    CASE
        WHEN needs_vka OR 'af_postoperative' NOT IN has THEN NULL
        WHEN 'af_postoperative' IN reviewed OR NOT has_any(ever, ['af_in_earlier_stay']) THEN 'postoperative_af'
    END AS postoperative_exclusion,
    -- Closing the appendage does not protect a valve.
    CASE WHEN NOT anticoagulant THEN nullif(no_anticoagulant_reason, if(needs_vka, 'appendage_closure', '')) END
        AS untreated_exclusion,
    -- The stated score decides where it can. One from before a patient's last contact may have risen since.
    needs_vka OR has_any(ever, ['hypertrophic_cardiomyopathy', 'cardiac_amyloidosis'])
    OR coalesce(stated_at < ended_at AND computed_va >= 2, false)
    OR coalesce(stated_va >= 2, reaches(sexless_min, sexless_max, 2), computed_va >= 2) AS class_one_2024
FROM score_points
LEFT JOIN list_scores ON said['score'] = label
LEFT JOIN list_drug_groups ON said['anticoagulant_drug'] = drug
