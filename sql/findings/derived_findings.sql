-- What the indicators take from earlier stays or from other findings, so that the review page shows what they used.
-- inputs: af_stays, ablation_offered, risk_factors_assessed
-- columns: source, stay_id, finding, value
-- kept: private
WITH derived AS (
    SELECT
        source, stay_id, reviewed, said,
        unnest(['recent_coronary_event', 'antiarrhythmic_before', 'weight_kg', 'no_anticoagulant_reason']) AS finding,
        unnest([
            recent_coronary_event::VARCHAR, ('antiarrhythmic' IN before)::VARCHAR, weight_kg::VARCHAR,
            no_anticoagulant_reason
        ]) AS value
    FROM af_stays
    UNION ALL
    SELECT
        source, stay_id, reviewed, said,
        unnest(among(ever, [
            'mechanical_valve', 'mitral_stenosis', 'prosthetic_valve', 'thrombophilia', 'hypertrophic_cardiomyopathy',
            'cardiac_amyloidosis'
        ])) AS finding,
        'true' AS value
    FROM af_stays
    UNION ALL
    SELECT
        source, stay_id, reviewed, said, unnest(['ablation_offered', 'risk_factors_assessed']) AS finding,
        unnest([ablation.met, factors.met])::VARCHAR AS value
    FROM af_stays
    INNER JOIN ablation_offered AS ablation USING (source, stay_id)
    INNER JOIN risk_factors_assessed AS factors USING (source, stay_id)
)

SELECT source, stay_id, finding, value
FROM derived
WHERE
    value <> 'false' AND finding NOT IN reviewed
    AND coalesce(said[finding] IN ('false', 'uncertain', 'hypothetical'), true)
