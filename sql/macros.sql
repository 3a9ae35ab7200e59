-- Small functions that several queries share.

-- What gave a finding; NULL when nothing did.
CREATE OR REPLACE TEMP MACRO basis(reviewed, coded, written) AS
CASE
    WHEN reviewed THEN 'review'
    WHEN coded THEN if(written, 'both', 'codes')
    WHEN written THEN 'text'
END;

-- A finding that nobody gives is false where there was something to look in, and otherwise unknown.
CREATE OR REPLACE TEMP MACRO shows(answer, looked) AS coalesce(answer = 'true', CASE WHEN looked THEN false END);

-- For a few wanted findings, these are twenty times as fast as list_intersect and list_has_any.
CREATE OR REPLACE TEMP MACRO among(findings, wanted) AS list_filter(wanted, LAMBDA one: one IN findings);

CREATE OR REPLACE TEMP MACRO has_any(findings, wanted) AS len(among(findings, wanted)) > 0;

CREATE OR REPLACE TEMP MACRO oral_class(drug_class) AS CASE WHEN drug_class IN ('vka', 'doac') THEN 'anticoagulant' END;

CREATE OR REPLACE TEMP MACRO review_reason(weight, reason, field, applies) AS
{ 'weight': weight, 'reason': reason, 'field': field, 'applies': applies };

-- Whether bounds prove that a score reaches a threshold, or that it does not. NULL when they straddle it.
CREATE OR REPLACE TEMP MACRO reaches(low, high, threshold) AS
CASE WHEN low >= threshold THEN true WHEN high < threshold THEN false END;

-- One end of Wilson's interval: z is -1.96 for the lower and 1.96 for the upper.
CREATE OR REPLACE TEMP MACRO wilson(p, n, z) AS
(p + z * z / (2 * n) + z * sqrt(p * (1 - p) / n + z * z / (4 * n * n))) / (1 + z * z / n);

CREATE OR REPLACE TEMP MACRO populations(cardiology) AS if(cardiology, ['all', 'cardiology'], ['all']);

-- The twelve months up to the last one with data, or the twelve before those, as 2024-01/2024-12.
CREATE OR REPLACE TEMP MACRO twelve_months(last_day, months_back) AS
CASE
    WHEN months_back BETWEEN 0 AND 23
        THEN
            strftime(last_day - to_months((months_back // 12 * 12 + 11)::integer), '%Y-%m/')
            || strftime(last_day - to_months((months_back // 12 * 12)::integer), '%Y-%m')
END;

-- The reporting periods that a stay lies in. Undated, it lies only in 'all'.
CREATE OR REPLACE TEMP MACRO periods(day, period_window, data_through) AS
list_filter([
    { 'period_type': 'all', 'period': 'all' },
    { 'period_type': 'year', 'period': strftime(day, '%Y') },
    { 'period_type': 'quarter', 'period': strftime(day, '%Y') || '-Q' || quarter(day) },
    { 'period_type': 'month', 'period': strftime(day, '%Y-%m') },
    { 'period_type': 'twelve_months', 'period': twelve_months(data_through, date_diff('month', day, data_through)) },
    { 'period_type': 'window', 'period': period_window }
], LAMBDA each: each.period IS NOT NULL);

CREATE OR REPLACE TEMP MACRO is_cardiology(department) AS regexp_matches(lower(department), getvariable('cardiology'));

CREATE OR REPLACE TEMP MACRO unless_indicated(indicated) AS
CASE indicated WHEN true THEN NULL WHEN false THEN 'below_threshold' ELSE 'score_unknown' END;

-- True, unknown and false, as numbers of which the greatest can be taken.
CREATE OR REPLACE TEMP MACRO certainty(holds) AS coalesce(holds::integer, 0.5);

-- The day of an acute coronary syndrome or stent that a finding gives, if it gives one.
CREATE OR REPLACE TEMP MACRO coronary_day(finding, given, known_at, coded_here) AS
CASE
    WHEN finding = 'coronary_event' AND coded_here THEN known_at::date
    WHEN finding = 'coronary_event_on' THEN try_cast(given AS date)
    WHEN finding = 'coronary_event_days_ago' THEN known_at::date - try_cast(given AS integer)
END;

-- Shifted dates, as MIMIC's are, and the stand-in for a missing one are not published.
CREATE OR REPLACE TEMP MACRO true_date(moment, data_through) AS
CASE WHEN data_through IS NOT NULL AND year(moment) > 1 THEN moment::date END;

CREATE OR REPLACE TEMP MACRO bleeding_item(item, known, grounds) AS
{
    'item': item,
    'points': CASE WHEN list_count(grounds) > 0 THEN 1 WHEN known THEN 0 END,
    'finding': list_min(grounds)
};

CREATE OR REPLACE TEMP MACRO answer_of(met, exclusion) AS coalesce(exclusion, if(met, 'met', 'not_met'));

-- The runner builds a step that calls this once for each slice of the patients.
CREATE OR REPLACE TEMP MACRO in_slice(patient_id) AS hash(patient_id) % getvariable('slices') = getvariable('slice');
