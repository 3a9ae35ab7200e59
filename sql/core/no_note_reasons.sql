-- Stays whose letters all came to nothing.
SELECT
    stay_id,
    coalesce(min(unreadable) FILTER (left_out IS NULL), 'cancelled') AS no_note_reason
FROM current_letters
GROUP BY stay_id
HAVING NOT bool_or(left_out IS NULL AND unreadable IS NULL)
