-- Each indicator by population, period and group. The interval is Wilson's, on Kish's effective sample size: a
-- patient's stays are taken to be wholly alike, so repeat stays can only widen it.
-- inputs: af_stays, qi_stays, stay_summary, sources, list_indicators, cohort_groups, source_dates
-- columns: source, indicator, population, period_type, period, dimension, dimension_value, numerator, denominator,
--   excluded, undetermined, patients, proportion, ci_low, ci_high, provisional
-- kept: published
WITH stays AS (
    SELECT
        source,
        stay_id,
        row_number() OVER () AS stay,
        hash(source, patient_id) AS patient,
        dense_rank() OVER (ORDER BY source, cardiology, month, period_window, department, sex, age_band, splits)
            AS slice,
        cardiology,
        month,
        period_window,
        department,
        sex,
        age_band,
        splits,
        data_through
    FROM (SELECT *, date_trunc('month', discharge_date) AS month FROM af_stays)
    LEFT JOIN source_dates USING (source)
    LEFT JOIN (
        SELECT
            source, stay_id, list_sort(list({ 'dimension': dimension, 'dimension_value': dimension_value })) AS splits
        FROM cohort_groups
        SEMI JOIN af_stays USING (source, stay_id)
        GROUP BY source, stay_id
    ) USING (source, stay_id)
),

-- A slice is the finest group of stays. Each lies in many cells: one for each population, period and dimension.
slice_cells AS (
    SELECT
        slice,
        source,
        population,
        period.*,
        grouping.*,
        dense_rank() OVER (ORDER BY source, population, period, grouping) AS cell
    FROM (SELECT DISTINCT * EXCLUDE (stay_id, stay, patient) FROM stays),
        unnest(populations(cardiology)) AS p (population),
        unnest(periods(month, period_window, data_through)) AS t (period),
        unnest(list_concat([
            { 'dimension': 'all', 'dimension_value': 'all' },
            { 'dimension': 'department', 'dimension_value': coalesce(department, 'unknown') },
            { 'dimension': 'sex', 'dimension_value': coalesce(sex, 'unknown') },
            { 'dimension': 'age_band', 'dimension_value': coalesce(age_band, 'unknown') }
        ], splits)) AS g (grouping)
),

answers AS MATERIALIZED (
    SELECT stay, slice, indicator, met, exclusion IS NOT NULL AS is_excluded, undetermined
    FROM qi_stays
    INNER JOIN stays USING (source, stay_id)
),

slice_counts AS (
    SELECT
        slice,
        indicator,
        count(*) FILTER (met) AS numerator,
        count(met) AS denominator,
        count(*) FILTER (is_excluded) AS excluded,
        count(*) FILTER (undetermined) AS undetermined
    FROM answers
    GROUP BY ALL
),

counts AS (
    SELECT cell, indicator, sum(COLUMNS('^(numerator|denominator|excluded|undetermined)$'))::BIGINT
    FROM slice_counts
    INNER JOIN slice_cells USING (slice)
    GROUP BY ALL
),

returning_patients AS (
    SELECT patient FROM stays
    GROUP BY patient
    HAVING count(*) > 1
),

-- Patients often have the same stays in many cells, so each such set of stays is counted once.
stay_sets AS (
    SELECT cell, patient, bit_xor(hash(stay)) AS stay_set
    FROM stays
    INNER JOIN slice_cells USING (slice)
    SEMI JOIN returning_patients USING (patient)
    GROUP BY cell, patient
    HAVING count(*) > 1
),

members AS (
    SELECT stay_set, stay
    FROM (SELECT stay_set, patient, min(cell) AS cell FROM stay_sets GROUP BY ALL)
    INNER JOIN stays USING (patient)
    SEMI JOIN slice_cells USING (slice, cell)
),

repeats AS (
    SELECT
        cell,
        indicator,
        sum(size - 1) AS repeat_stays,
        sum(size * (size - 1)) AS pairs
    FROM (
        SELECT stay_set, indicator, count(*) AS size
        FROM members
        INNER JOIN answers USING (stay)
        WHERE met IS NOT NULL
        GROUP BY ALL
        HAVING count(*) > 1
    )
    INNER JOIN stay_sets USING (stay_set)
    GROUP BY ALL
),

totals AS (
    SELECT
        source, indicator, population,
        'all' AS period_type, 'all' AS period, 'all' AS dimension, 'all' AS dimension_value
    FROM sources, list_indicators, unnest(populations(true)) AS p (population)
),

coding AS (
    SELECT source, population, period.*, sum(coded) / sum(size) AS coded_share
    FROM (
        SELECT
            source, cardiology, date_trunc('month', discharge_date) AS month, period_window, data_through,
            count(af_coded) AS coded, count(*) AS size
        FROM stay_summary
        LEFT JOIN source_dates USING (source)
        GROUP BY ALL
    ),
        unnest(populations(cardiology)) AS p (population),
        unnest(periods(month, period_window, data_through)) AS t (period)
    GROUP BY source, population, period
    QUALIFY max(coded_share) OVER (PARTITION BY source) > 0
),

rates AS (
    SELECT
        source,
        indicator,
        population,
        period_type,
        period,
        dimension,
        dimension_value,
        coalesce(COLUMNS('^(numerator|denominator|excluded|undetermined)$'), 0) AS "\1",
        coalesce(denominator - coalesce(repeat_stays, 0), 0)::BIGINT AS patients,
        numerator / nullif(denominator, 0) AS proportion,
        denominator * denominator / nullif(denominator + coalesce(pairs, 0), 0) AS effective_size
    FROM counts
    INNER JOIN (SELECT DISTINCT * EXCLUDE (slice) FROM slice_cells) USING (cell)
    LEFT JOIN repeats USING (cell, indicator)
    FULL JOIN totals USING (source, indicator, population, period_type, period, dimension, dimension_value)
)

SELECT
    rates.* EXCLUDE (effective_size),
    if(proportion = 0, 0, round(wilson(proportion, effective_size, -1.959964), 12)) AS ci_low,
    if(proportion = 1, 1, round(wilson(proportion, effective_size, 1.959964), 12)) AS ci_high,
    coalesce(coded_share < 0.9, false) AS provisional
FROM rates
LEFT JOIN coding USING (source, population, period_type, period)
ORDER BY source, indicator, population, period_type, period, dimension, dimension_value
