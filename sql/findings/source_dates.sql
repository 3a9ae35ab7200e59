-- How far each source's data reach. Coding lags, so it counts only in months that are at least half coded. A date in
-- the future is a slip of the keyboard. With shifted dates there are only estimated years.
-- inputs: candidates
-- columns: source, data_through, coded_through, last_coded_year
WITH stays AS (
    SELECT
        *,
        avg((icd_version IS NOT NULL)::INTEGER) OVER (PARTITION BY source, date_trunc('month', discharge_date)) AS share
    FROM candidates
    WHERE discharge_date IS NULL OR discharge_date <= current_date
)

SELECT
    source,
    max(discharge_date) AS data_through,
    max(discharge_date) FILTER (icd_version IS NOT NULL AND share >= 0.5) AS coded_through,
    max(discharge_year) FILTER (icd_version IS NOT NULL) AS last_coded_year
FROM stays
GROUP BY source
