-- Every row that is left out, step by step. A stay without a letter is not left out: `cohort.has_note` shows it.
-- inputs: candidates, sources, readings, core.notes, loaded.letters
-- columns: source, position, step, unit, removed, remaining
-- kept: published
WITH steps (position, step, unit) AS (
    VALUES
    (1, 'loaded', 'stay'), (2, 'under_18', 'stay'), (3, 'coded_in_icd9', 'stay'),
    (4, 'loaded', 'note'), (5, 'repeated', 'note'), (6, 'no_stay', 'note'), (7, 'stay_left_out', 'note'),
    (8, 'empty', 'note'), (9, 'headline_only', 'note'), (10, 'too_long', 'note'), (11, 'other_language', 'note')
),

fates AS (
    SELECT source, 'stay' AS unit, left_out AS step, count(*) AS size
    FROM candidates
    GROUP BY ALL
    UNION ALL
    SELECT
        source,
        'note' AS unit,
        CASE
            WHEN candidates.stay_id IS NULL THEN 'no_stay'
            WHEN left_out IS NOT NULL THEN 'stay_left_out'
            ELSE set_aside
        END AS step,
        count(*) AS size
    FROM core.notes
    INNER JOIN sources USING (source)
    LEFT JOIN readings USING (language, text_hash)
    LEFT JOIN candidates USING (source, stay_id)
    GROUP BY ALL
    UNION ALL
    SELECT source, 'note' AS unit, 'repeated' AS step, count(*) - count(DISTINCT note_id) AS size
    FROM loaded.letters
    GROUP BY ALL
),

counts AS (
    SELECT
        sources.source,
        steps.*,
        coalesce(sum(size), 0) AS loaded,
        coalesce(sum(size) FILTER (fates.step = steps.step), 0) AS removed
    FROM sources
    CROSS JOIN steps
    LEFT JOIN fates ON sources.source = fates.source AND steps.unit = fates.unit
    GROUP BY ALL
)

SELECT
    source, position, step, unit,
    removed::BIGINT AS removed,
    (loaded - sum(removed) OVER (PARTITION BY source, unit ORDER BY position))::BIGINT AS remaining
FROM counts
ORDER BY source, position
