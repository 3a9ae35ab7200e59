SELECT
    stays.stay_id IS NOT NULL AS has_stay,
    coded.file
FROM (
    SELECT DISTINCT source, stay_id, file
    FROM core.diagnoses
    WHERE source = getvariable('source') AND stay_id IS NOT NULL AND file IS NOT NULL
) AS coded
LEFT JOIN core.stays AS stays USING (source, stay_id)
