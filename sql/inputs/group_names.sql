-- The columns that each source keeps under `groups`.
-- inputs: core.stay_groups
-- columns: source, name
SELECT DISTINCT source, name FROM core.stay_groups
