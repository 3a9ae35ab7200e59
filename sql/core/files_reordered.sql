-- Whether two unchanged rows now come in another order. A new file may shift their places, which changes nothing.
WITH places AS (
    SELECT DISTINCT now.note_id IS NULL AS is_stay, was.place AS old_place, now.place AS new_place
    FROM temp.row_hashes AS now
    INNER JOIN core.row_hashes AS was USING (hash)
)

SELECT EXISTS (
    FROM places
    QUALIFY
        dense_rank() OVER (PARTITION BY is_stay ORDER BY old_place)
        <> dense_rank() OVER (PARTITION BY is_stay ORDER BY new_place)
) AS is_reordered
