-- Each DOAC's daily dose against lists/doac_labels.csv. A rule applies when all its criteria hold; with one of them
-- unknown, it may apply. The dose is too high above any `give` rule that applies, and too low when no rule can give
-- it. Clearance is Cockcroft-Gault's, in whole mL/min.
-- inputs: care, sources, list_doac_labels
-- columns: *, clearance, dose_verdict
-- kept: view
WITH labels AS (
    SELECT
        source, drug AS anticoagulant_drug,
        list({
            'gives': kind = 'give', 'mg': daily_mg::DOUBLE, 'age_from': age_from::INTEGER,
            'weight_to': weight_to::DOUBLE, 'creatinine_from': creatinine_from::DOUBLE,
            'clearance_from': clearance_from::INTEGER, 'clearance_to': clearance_to::INTEGER,
            'with_any': string_split(with_any, ' '), 'after_stent': after_stent
        }) AS rules
    FROM sources
    INNER JOIN list_doac_labels ON coalesce(doac_label, 'eu') = label
    GROUP BY source, drug
),

cases AS (
    SELECT
        *,
        CASE
            WHEN doac THEN round(
                (140 - age) * weight_kg / (72 * nullif(creatinine, 0))
                * CASE sex WHEN 'F' THEN 0.85 WHEN 'M' THEN 1 END
            )
        END AS clearance
    FROM care
    LEFT JOIN labels USING (source, anticoagulant_drug)
),

judged AS (
    SELECT
        * EXCLUDE (rules),
        list_transform(rules, LAMBDA rule: {
            'is_exceeded': rule.gives AND rule.mg < daily_mg,
            'is_given': rule.mg = daily_mg,
            'applies': certainty(
                (rule.age_from IS NULL OR age >= rule.age_from)
                AND (rule.weight_to IS NULL OR weight_kg <= rule.weight_to)
                AND (rule.creatinine_from IS NULL OR creatinine >= rule.creatinine_from)
                AND (rule.clearance_from IS NULL OR clearance >= rule.clearance_from)
                AND (rule.clearance_to IS NULL OR clearance <= rule.clearance_to)
                AND (rule.with_any IS NULL OR has_any(has, rule.with_any))
                AND (rule.after_stent IS NULL OR recent_coronary_event)
            )
        }) AS tests
    FROM cases
),

weighed AS (
    SELECT
        * EXCLUDE (tests),
        list_max(list_transform(tests, LAMBDA test: if(test.is_exceeded, test.applies, 0))) AS too_high,
        list_max(list_transform(tests, LAMBDA test: if(test.is_given, test.applies, 0))) AS allowed
    FROM judged
)

SELECT
    * EXCLUDE (too_high, allowed),
    CASE
        WHEN doac IS NOT true THEN NULL
        WHEN
            'venous_thromboembolism' IN own AND 'venous_thromboembolism' IN has
            AND 'past_venous_thromboembolism' NOT IN has THEN 'other_indication'
        WHEN too_high IS NULL THEN 'drug_unknown'
        WHEN daily_mg IS NULL THEN 'dose_unknown'
        WHEN too_high = 1 THEN 'dose_too_high'
        WHEN allowed = 0 THEN 'dose_too_low'
        WHEN allowed = 1 AND too_high = 0 THEN 'as_labelled'
        WHEN creatinine IS NULL THEN 'creatinine_unknown'
        WHEN weight_kg IS NULL THEN 'weight_unknown'
        ELSE 'age_or_sex_unknown'
    END AS dose_verdict
FROM weighed
