-- Each answer that differs from last night's, with its cause. Where several things changed, the first below is named.
-- A source's first night changes nothing.
-- inputs: previous_answers, qi_stays, cohort, headline_populations, stay_inputs, state.stay_inputs, known_sources
-- columns: run_id, source, indicator, stay_id, patient_id, before, after, cause, in_headline_before, in_headline_after
WITH answers AS (
    SELECT
        source, stay_id, indicator, answer_of(met, exclusion) AS answer,
        list_contains(populations(cardiology), population) AS in_headline
    FROM qi_stays
    INNER JOIN cohort USING (source, stay_id)
    INNER JOIN headline_populations USING (source)
),

changed AS (
    SELECT
        source, stay_id, indicator, previous.patient_id, previous.answer AS before, answers.answer AS after,
        previous.in_headline IS true AS in_headline_before, answers.in_headline IS true AS in_headline_after
    FROM previous_answers AS previous
    FULL JOIN answers USING (source, stay_id, indicator)
    WHERE before IS DISTINCT FROM after OR in_headline_before <> in_headline_after
)

SELECT
    getvariable('run_id')::INTEGER AS run_id, source, indicator, stay_id,
    coalesce(now.patient_id, changed.patient_id) AS patient_id, before, after,
    CASE
        WHEN NOT has_inputs AND before IS NOT NULL THEN 'rules'  -- An upgrade.
        WHEN now.stay_id IS NULL THEN 'removed_stay'
        WHEN was.stay_id IS NULL THEN if(has_inputs, 'new_stay', 'rules')
        WHEN now.letters_hash <> was.letters_hash THEN 'letter'
        WHEN now.decisions <> was.decisions THEN 'decision'
        WHEN now.settings_version <> was.settings_version THEN 'settings'
        WHEN now.coding <> was.coding THEN 'codes'
        WHEN now.model_version <> was.model_version AND now.model <> was.model THEN 'model'
        WHEN now.rule_version <> was.rule_version THEN 'rules'
        WHEN now.codes <> was.codes THEN 'codes'
        WHEN now.records <> was.records THEN 'records'
        WHEN before = 'follow_up_incomplete' THEN 'follow_up'
        ELSE 'other_stay'
    END AS cause,
    in_headline_before, in_headline_after
FROM changed
INNER JOIN known_sources USING (source)
LEFT JOIN stay_inputs AS now USING (source, stay_id)
LEFT JOIN state.stay_inputs AS was USING (source, stay_id)
