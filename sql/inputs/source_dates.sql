-- How far each source's data reach. Coding lags, so it counts only in months that are at least half coded. A date in
-- the future is a slip of the keyboard. With shifted dates there are only estimated years.
-- inputs: core.stays, sources, stay_events
-- columns: source, data_through, coded_through, last_coded_year
WITH coded AS (
    SELECT DISTINCT source, stay_id, true AS is_coded FROM stay_events
    WHERE kind = 'diagnosis' AND icd_version IS NOT NULL
),

months AS (
    SELECT
        source, max(discharge_date) AS last_day, max(discharge_date) FILTER (is_coded) AS last_coded_day,
        max(discharge_year) FILTER (is_coded) AS coded_year, count(is_coded) / count(*) AS share
    FROM core.stays
    SEMI JOIN sources USING (source)
    LEFT JOIN coded USING (source, stay_id)
    WHERE discharge_date IS NULL OR discharge_date <= current_date
    GROUP BY source, date_trunc('month', discharge_date)
)

SELECT
    source,
    max(last_day) AS data_through,
    max(last_coded_day) FILTER (share >= 0.5) AS coded_through,
    max(coded_year) AS last_coded_year
FROM months
GROUP BY source
