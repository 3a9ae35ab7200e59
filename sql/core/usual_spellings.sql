-- Cardiologie and CARDIOLOGIE are one department, as mostly spelt. So it is with the values of a group.
SELECT name, value, first(value) OVER (PARTITION BY name, lower(value) ORDER BY sum(size) DESC, value ASC) AS spelling
FROM core.spellings
WHERE source = getvariable('source')
GROUP BY name, value
