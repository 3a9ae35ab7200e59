-- ESC quality indicator 03.1, lower is better: a rhythm-control drug at discharge although the AF is permanent.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id,
    'antiarrhythmic' IN has AS met,
    NOT met AND NOT discharge_drugs_listed AS undetermined,
    coalesce(discharge_exclusion, CASE WHEN af_type <> 'permanent' THEN 'not_permanent' END) AS exclusion
FROM af_stays
