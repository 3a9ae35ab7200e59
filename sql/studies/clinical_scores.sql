-- The scores that the models are held against. APPLE needs measurements that many patients lack, so it has bounds:
-- the points that the record shows, and those plus one for each item that is unknown.
-- inputs: score_points
-- columns: patient_id, cha2ds2_vasc, hatch, apple_min, apple_max
WITH items AS (
    SELECT
        *,
        [age > 65, af_type >= 2, egfr < 60, la_size >= 43, lvef < 50] AS apple
    FROM score_points
)

SELECT
    patient_id,
    computed_score::INTEGER AS cha2ds2_vasc,
    (hypertension_points + (age > 75)::INTEGER + stroke_points + copd::INTEGER + 2 * heart_failure_points) AS hatch,
    coalesce(list_sum(apple::INTEGER[]), 0)::INTEGER AS apple_min,
    apple_min + (len(apple) - list_count(apple))::INTEGER AS apple_max
FROM items
