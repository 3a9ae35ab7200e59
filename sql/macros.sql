-- Small functions that several queries share.

-- What gave a finding; NULL when nothing did.
CREATE OR REPLACE TEMP MACRO basis(reviewed, coded, written) AS
CASE WHEN reviewed THEN 'review' WHEN coded AND written THEN 'both' WHEN coded THEN 'codes' WHEN written THEN 'text' END;

-- A finding that nobody gives is false where there was something to look in, and otherwise unknown.
CREATE OR REPLACE TEMP MACRO shows(answer, looked) AS coalesce(answer = 'true', CASE WHEN looked THEN false END);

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

-- The reporting periods that a stay lies in. Undated, it lies only in 'all'.
CREATE OR REPLACE TEMP MACRO periods(day, period_window) AS
list_filter([
    { 'period_type': 'all', 'period': 'all' },
    { 'period_type': 'year', 'period': strftime(day, '%Y') },
    { 'period_type': 'quarter', 'period': strftime(day, '%Y') || '-Q' || quarter(day) },
    { 'period_type': 'month', 'period': strftime(day, '%Y-%m') },
    { 'period_type': 'window', 'period': period_window }
], LAMBDA each: each.period IS NOT NULL);

CREATE OR REPLACE TEMP MACRO is_cardiology(department) AS regexp_matches(lower(department), getvariable('cardiology'));
