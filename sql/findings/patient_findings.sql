-- The latest known state of each patient with AF, shaped as an AF stay so that the same rules judge it. A condition
-- holds until a reviewer denies it. For drugs and values the last word holds, and a list of drugs ends earlier ones.
-- `drugs_at` is when the anticoagulant was last spoken of, and `drugs_in` the stay where it was.
-- inputs: timeline, list_drug_groups, core.stays
-- columns: source, patient_id, ended_at, has, said, reviewed, own, doses, coronary_event_on, drugs_at, drugs_in,
--   stated_at, last_af_stay, has_note, ever, before, age, sex, died, icd_version, af_type
WITH moments AS (
    SELECT
        source, patient_id,
        max(known_at) FILTER (finding = 'discharge_drugs_listed') AS listed_at,
        max(known_at) FILTER (finding = 'anticoagulant' AND value = 'true' AND counts) AS treated_at
    FROM timeline
    WHERE finding IN ('discharge_drugs_listed', 'anticoagulant') AND in_slice(patient_id)
    GROUP BY source, patient_id
),

events AS NOT MATERIALIZED (
    SELECT
        *,
        finding IN (SELECT unnest(groups) FROM list_drug_groups) OR starts_with(finding, 'anticoagulant_d') AS is_drug
    FROM timeline
    LEFT JOIN moments USING (source, patient_id)
    WHERE in_slice(patient_id)
),

latest AS (
    SELECT
        source, patient_id, finding, treated_at,
        unnest(arg_max(  -- noqa: AL03
            { 'known_at': known_at, 'value': value, 'origin': origin, 'stay_id': stay_id },
            (finding = 'died' AND value = 'true', known_at, value = 'true', coalesce(stay_id, ''), value)
        ))
    FROM events
    WHERE
        counts
        AND (NOT is_drug OR listed_at IS NULL OR known_at >= listed_at)
        AND (finding <> 'no_anticoagulant_reason' OR treated_at IS NULL OR known_at > treated_at)
        AND (
            is_drug OR origin = 'review' OR finding IN ('af_postoperative', 'hospice')
            OR value NOT IN ('false', 'uncertain', 'hypothetical', 'unspecified')
        )
        -- A reviewer's "no AF" is about one stay, and a later stay's code only repeats an earlier one.
        AND NOT (finding = 'af' AND value = 'false') AND finding <> 'af_in_earlier_stay'
        AND (origin <> 'code' OR coded_in IS NULL OR coded_in = stay_id)
    GROUP BY source, patient_id, finding, treated_at
),

states AS (
    SELECT
        source, patient_id,
        list(finding) FILTER (value = 'true') AS has,
        map(list(finding), list(value)) AS said,
        coalesce(list(finding) FILTER (origin = 'review'), []) AS reviewed,
        list(finding) FILTER (known_at >= treated_at) AS own,
        max(known_at) FILTER (finding = 'anticoagulant') AS drugs_at,
        max(stay_id) FILTER (finding = 'anticoagulant') AS drugs_in,
        max(known_at) FILTER (finding = 'score') AS stated_at,
        max(known_at) FILTER (finding = 'age') AS age_at
    FROM latest
    GROUP BY source, patient_id
    HAVING 'af' IN has
),

overall AS (
    SELECT
        source, patient_id,
        max(known_at) FILTER (origin <> 'lab') AS ended_at,
        list({ 'place': (-epoch(known_at) * 10 + precedence)::BIGINT, 'drug': code, 'mg': number })
        FILTER (finding = 'anticoagulant_daily_mg' AND (listed_at IS NULL OR known_at >= listed_at)) AS doses,
        max(coronary_day(finding, value, known_at, coded_in = stay_id)) AS coronary_event_on,
        arg_max(stay_id, (finding = 'af' AND value = 'true' AND counts, known_at, stay_id)) AS last_af_stay,
        bool_or(origin = 'text') AS has_note
    FROM events
    GROUP BY source, patient_id
),

records AS (
    SELECT source, patient_id, max(died_on) AS died_on FROM core.stays
    WHERE died_on IS NOT NULL
    GROUP BY source, patient_id
)

SELECT
    source, patient_id, ended_at, has, said, reviewed, coalesce(own, []) AS own, doses, coronary_event_on, drugs_at,
    drugs_in, stated_at, last_af_stay, has_note, has AS ever, []::VARCHAR[] AS before,
    (try_cast(said['age'] AS INTEGER) + if(year(age_at) > 1, date_sub('year', age_at, ended_at), 0))::INTEGER AS age,
    said['sex'] AS sex,
    'died' IN has OR died_on IS NOT NULL AS died,
    10::TINYINT AS icd_version,
    coalesce(said['af_type'], 'unspecified') AS af_type
FROM states
INNER JOIN overall USING (source, patient_id)
LEFT JOIN records USING (source, patient_id)
