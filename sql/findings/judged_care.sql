-- Each case with its dose's verdict, and the `gaps` in its care. The steps before it are views, as a case's lists are
-- costly to store.
-- inputs: doac_doses
-- columns: *, gaps
-- kept: private
SELECT
    *,
    list_filter([
        CASE
            WHEN class_one_2024 AND NOT anticoagulant AND coalesce(postoperative_exclusion, untreated_exclusion) IS NULL
                THEN 'untreated'
        END,
        CASE WHEN dose_verdict IN ('dose_too_low', 'dose_too_high') THEN dose_verdict END,
        CASE WHEN doac AND needs_vka THEN 'doac_with_valve' END,
        CASE WHEN anticoagulant AND antiplatelet AND NOT recent_coronary_event THEN 'needless_antiplatelet' END
    ], LAMBDA gap: gap IS NOT NULL AND discharge_exclusion IS NULL) AS gaps
FROM doac_doses
WHERE in_slice(patient_id)
