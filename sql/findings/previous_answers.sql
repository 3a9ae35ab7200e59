-- Last night's answers, kept while the mart is replaced.
-- inputs: mart.qi_stays, mart.cohort, mart.headlines
-- columns: source, stay_id, indicator, patient_id, answer, in_headline
SELECT
    source, stay_id, indicator, patient_id, answer_of(met, exclusion) AS answer,
    list_contains(populations(cardiology), population) AS in_headline
FROM mart.qi_stays
INNER JOIN mart.cohort USING (source, stay_id)
INNER JOIN mart.headlines USING (source, indicator)
