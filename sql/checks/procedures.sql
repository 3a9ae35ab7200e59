SELECT
    icd_version IS NOT NULL AS is_icd,
    file
FROM core.procedures
WHERE source = getvariable('source')
GROUP BY code, icd_version, file
