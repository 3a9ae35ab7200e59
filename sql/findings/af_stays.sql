-- What an indicator reads: one row for each AF stay. docs/own-indicators.md lists the columns.
-- inputs: judged_care, lab_sources
-- columns: *, labs_cover_stay, age_band
-- kept: view
SELECT
    *,
    -- Without its first day, a stay's results cannot all be found.
    admitted_at IS NOT NULL AND source IN (SELECT source FROM lab_sources) AS labs_cover_stay,
    CASE WHEN age < 65 THEN '18-64' WHEN age < 75 THEN '65-74' WHEN age >= 75 THEN '75+' END AS age_band
FROM judged_care
WHERE stay_id IS NOT NULL
