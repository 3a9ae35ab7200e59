-- Each case with its dose's verdict, and the `gaps` in its care.
-- inputs: care, doac_doses
-- columns: *, clearance, dose_verdict, gaps
-- kept: private
SELECT
    care.*, clearance, dose_verdict,
    list_filter([
        CASE
            WHEN class_one_2024 AND NOT anticoagulant AND coalesce(postoperative_exclusion, untreated_exclusion) IS NULL
                THEN 'untreated'
        END,
        CASE WHEN dose_verdict IN ('dose_too_low', 'dose_too_high') THEN dose_verdict END,
        CASE WHEN doac AND needs_vka THEN 'doac_with_valve' END,
        CASE WHEN anticoagulant AND antiplatelet AND NOT recent_coronary_event THEN 'needless_antiplatelet' END
    ], LAMBDA gap: gap IS NOT NULL AND discharge_exclusion IS NULL) AS gaps
FROM care
LEFT JOIN doac_doses AS doses_judged
    ON
        care.source = doses_judged.source AND care.patient_id IS NOT DISTINCT FROM doses_judged.patient_id
        AND care.stay_id IS NOT DISTINCT FROM doses_judged.stay_id
