-- The rows of the table of stays. A stay that is in several files is as the last of them has it.
SELECT stays.*
FROM loaded.stays AS stays
INNER JOIN stay_files USING (file)
WHERE source = getvariable('source') AND is_touched_stay(stay_id)
QUALIFY place = max(place) OVER (PARTITION BY stay_id)
