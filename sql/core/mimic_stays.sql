-- Shifted dates are no reporting periods: a stay gets an estimated real year, in fixed three-year bins from 2008.
-- A stay with any CMED or CSURG service is cardiology, and is put under the last of those.
WITH services AS (
    SELECT
        stay_id,
        bool_or(service IN ('CMED', 'CSURG')) AS cardiology,
        arg_max(service, (service IN ('CMED', 'CSURG'), started_at, service)) AS department
    FROM loaded.services
    GROUP BY stay_id
),

stays AS (
    SELECT
        stay_id,
        patient_id,
        (patients.patient_id IS NOT NULL)::INTEGER AS patient_count,
        admitted_at,
        discharged_at,
        real_anchor_year + year(discharged_at) - anchor_year AS discharge_year,
        anchor_age + year(admitted_at) - anchor_year AS age,
        sex,
        department,
        coalesce(cardiology, false) AS cardiology,
        died,
        died_on,
        hospice,
        admissions.file
    FROM loaded.admissions AS admissions
    LEFT JOIN loaded.patients AS patients USING (patient_id)
    LEFT JOIN services USING (stay_id)
),

binned AS (
    SELECT
        *,
        (2008 + 3 * floor((discharge_year - 2008) / 3))::INTEGER AS first_year
    FROM stays
)

SELECT
    * EXCLUDE (first_year),
    first_year || '-' || (first_year + 2) AS period_window
FROM binned
