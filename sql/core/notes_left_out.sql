SELECT
    left_out AS step,
    count(*) AS notes
FROM current_letters
WHERE left_out IS NOT NULL
GROUP BY left_out
UNION ALL
SELECT
    'repeated' AS step,
    count(*) - count(DISTINCT note_id) AS notes
FROM loaded.letters
WHERE source = getvariable('source')
