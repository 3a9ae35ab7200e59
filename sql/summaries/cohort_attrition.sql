-- Every row that is left out, step by step. A stay without a letter is not left out: `cohort.has_note` shows it.
-- The usual steps always have a row. Others, such as why a document is unreadable, follow where they occur.
-- inputs: candidates, sources, notes_set_aside, core.notes, core.notes_left_out
-- columns: source, position, step, unit, removed, remaining
-- kept: published
WITH usual (place, step, unit) AS (
    VALUES
    (1, 'loaded', 'stay'), (2, 'under_18', 'stay'), (3, 'coded_in_icd9', 'stay'),
    (4, 'loaded', 'note'), (5, 'repeated', 'note'), (6, 'no_stay', 'note'), (7, 'stay_left_out', 'note'),
    (8, 'empty', 'note'), (9, 'headline_only', 'note'), (10, 'too_long', 'note'), (11, 'other_language', 'note')
),

fates AS (
    SELECT source, 'stay' AS unit, left_out AS step, 1 AS size FROM candidates
    UNION ALL
    SELECT
        source, 'note' AS unit,
        CASE
            WHEN is_contact THEN 'later_contact'
            WHEN candidates.stay_id IS NULL THEN 'no_stay'
            WHEN left_out IS NOT NULL THEN 'stay_left_out'
            ELSE coalesce(unreadable, set_aside)
        END AS step,
        1 AS size
    FROM core.notes
    INNER JOIN sources USING (source)
    LEFT JOIN notes_set_aside USING (source, note_id)
    LEFT JOIN candidates USING (source, stay_id)
    UNION ALL
    SELECT source, 'note' AS unit, step, notes AS size FROM core.notes_left_out
    SEMI JOIN sources USING (source)
    UNION ALL
    SELECT source, unit, step, 0 AS size FROM sources, usual
),

counts AS (
    SELECT source, unit, step, sum(size) AS removed, sum(sum(size)) OVER (PARTITION BY source, unit) AS loaded
    FROM fates
    GROUP BY source, unit, step
    QUALIFY step IS NOT NULL
)

SELECT
    source, (row_number() OVER (PARTITION BY source ORDER BY place, step))::INTEGER AS position, step, unit,
    removed::BIGINT AS removed,
    (loaded - sum(removed) OVER (PARTITION BY source, unit ORDER BY place, step))::BIGINT AS remaining
FROM counts
LEFT JOIN usual USING (step, unit)
ORDER BY source, position
