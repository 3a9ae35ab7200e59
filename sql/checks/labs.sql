SELECT
    count(value) = count(*) AS has_values,
    file || ', ' || test AS file
FROM core.labs
WHERE source = getvariable('source')
GROUP BY file, test
