-- ESC 2024, class I: an oral anticoagulant at a CHA2DS2-VA of 2 or more, and at any score with a mechanical valve,
-- mitral stenosis, hypertrophic cardiomyopathy or cardiac amyloidosis. care.sql works that out.
-- inputs: af_stays
-- columns: source, stay_id, met, undetermined, exclusion
SELECT
    source, stay_id, anticoagulant AS met, anticoagulant_undetermined AS undetermined,
    coalesce(discharge_exclusion, postoperative_exclusion, unless_indicated(class_one_2024), untreated_exclusion)
        AS exclusion
FROM af_stays
