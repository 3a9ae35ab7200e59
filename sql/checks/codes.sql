SELECT
    concat(icd_version, ':', code) AS code,
    file
FROM core.diagnoses
WHERE source = getvariable('source')
GROUP BY icd_version, diagnoses.code, file
