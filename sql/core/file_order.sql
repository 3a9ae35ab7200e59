-- The order of files, which never looks at their times. Names that differ only in their numbers are a series, in the
-- order of those numbers, with 31-12-2024 read as a date. Series are ordered by the last date in their rows.
-- A copy of a file takes the place of the file in the longer series.
WITH files AS (
    SELECT
        file,
        delivery,
        regexp_replace(file, '\d+', '', 'g') AS series,
        list_transform(
            regexp_extract_all(regexp_replace(file, '(^|\D)(\d\d)[-_.](\d\d)[-_.](\d{4})', '\1\4-\3-\2'), '\d+'),
            LAMBDA digits: digits::DOUBLE
        ) AS numbers,
        max(day) FILTER (day <= current_date) AS last_day
    FROM dated_rows
    GROUP BY file, delivery
),

in_series AS (
    SELECT
        *,
        max(last_day) OVER (PARTITION BY series) AS series_day,
        count(DISTINCT delivery) OVER (PARTITION BY series) AS series_length
    FROM files
),

placed AS (
    SELECT
        *,
        dense_rank() OVER (ORDER BY series_day NULLS FIRST, series, numbers, file) AS own_place
    FROM in_series
)

SELECT
    file,
    delivery,
    series,
    first(own_place) OVER (
        PARTITION BY coalesce(delivery, file) ORDER BY series_length DESC, length(series) ASC, own_place ASC
    ) AS place
FROM placed
