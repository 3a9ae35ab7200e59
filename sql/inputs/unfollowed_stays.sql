-- The stays whose following year the data do not cover. An estimated year may be one off.
-- inputs: core.stays, sources, source_dates
-- columns: source, stay_id, follow_up_exclusion
SELECT
    source, stay_id,
    CASE
        WHEN coalesce(discharged_at, admitted_at) IS NULL THEN 'undated'
        WHEN coded_through IS NULL AND last_coded_year IS NULL THEN 'no_codes'
        WHEN if(discharge_date IS NULL, discharge_year + 2 <= last_coded_year, discharge_date + 365 <= coded_through)
            THEN NULL
        ELSE 'follow_up_incomplete'
    END AS follow_up_exclusion
FROM core.stays
SEMI JOIN sources USING (source)
LEFT JOIN source_dates USING (source)
WHERE follow_up_exclusion IS NOT NULL
