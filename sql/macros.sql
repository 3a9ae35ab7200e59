-- Small functions that several queries share.

-- Which of codes and text gave a finding; NULL when neither did.
CREATE OR REPLACE TEMP MACRO basis(coded, written) AS
CASE WHEN coded AND written THEN 'both' WHEN coded THEN 'codes' WHEN written THEN 'text' END;

-- Stated bounds as people write them: 4, >2, <2 or 3-4.
CREATE OR REPLACE TEMP MACRO score_label(low, high) AS
CASE
    WHEN low = high THEN concat(low)
    WHEN high = 9 AND low > 0 THEN '>' || (low - 1)
    WHEN low = 0 THEN '<' || (high + 1)
    ELSE low || '-' || high
END;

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
