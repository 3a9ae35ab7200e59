SELECT DISTINCT
    concat(icd_version, ':', code) AS code,
    file
FROM core.diagnoses
WHERE source = getvariable('source')
