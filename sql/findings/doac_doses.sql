-- Each DOAC's daily dose against lists/doac_labels.csv. A rule applies when all its criteria hold; with one of them
-- unknown, it may apply. The dose is too high above any `give` rule that applies, and too low when no rule can give
-- it. Clearance is Cockcroft-Gault's, in whole mL/min.
-- inputs: care, sources, list_doac_labels
-- columns: source, patient_id, stay_id, clearance, dose_verdict
WITH cases AS (
    SELECT
        source, patient_id, stay_id, row_number() OVER () AS case_id, label, anticoagulant_drug, daily_mg, age,
        weight_kg, creatinine, recent_coronary_event, has,
        'venous_thromboembolism' IN own AND 'venous_thromboembolism' IN has
        AND 'past_venous_thromboembolism' NOT IN has AS has_other_indication,
        round((140 - age) * weight_kg / (72 * nullif(creatinine, 0)) * CASE sex WHEN 'F' THEN 0.85 WHEN 'M' THEN 1 END)
            AS clearance
    FROM care
    INNER JOIN (SELECT source, coalesce(doac_label, 'eu') AS label FROM sources) USING (source)
    WHERE doac
),

rules AS (
    SELECT
        case_id, kind, rule.daily_mg::DOUBLE AS rule_mg, cases.daily_mg,
        (age_from IS NULL OR age >= age_from::INTEGER)
        AND (weight_to IS NULL OR weight_kg <= weight_to::DOUBLE)
        AND (creatinine_from IS NULL OR creatinine >= creatinine_from::DOUBLE)
        AND (clearance_from IS NULL OR clearance >= clearance_from::INTEGER)
        AND (clearance_to IS NULL OR clearance <= clearance_to::INTEGER)
        AND (with_any IS NULL OR list_has_any(has, string_split(with_any, ' ')))
        AND (after_stent IS NULL OR recent_coronary_event) AS applies
    FROM cases
    INNER JOIN list_doac_labels AS rule ON cases.label = rule.label AND anticoagulant_drug = drug
),

judged AS (
    SELECT
        case_id,
        max(CASE WHEN kind = 'give' AND rule_mg < daily_mg THEN certainty(applies) ELSE 0 END) AS too_high,
        max(CASE WHEN rule_mg = daily_mg THEN certainty(applies) ELSE 0 END) AS allowed
    FROM rules
    GROUP BY case_id
)

SELECT
    source, patient_id, stay_id, clearance,
    CASE
        WHEN has_other_indication THEN 'other_indication'
        WHEN too_high IS NULL THEN 'drug_unknown'
        WHEN daily_mg IS NULL THEN 'dose_unknown'
        WHEN too_high = 1 THEN 'dose_too_high'
        WHEN allowed = 0 THEN 'dose_too_low'
        WHEN allowed = 1 AND too_high = 0 THEN 'as_labelled'
        WHEN creatinine IS NULL THEN 'creatinine_unknown'
        WHEN weight_kg IS NULL THEN 'weight_unknown'
        ELSE 'age_or_sex_unknown'
    END AS dose_verdict
FROM cases
LEFT JOIN judged USING (case_id)
