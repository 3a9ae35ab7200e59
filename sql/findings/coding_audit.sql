-- Stays where the codes and the rules' reading differ. A model that was trained on codes cannot audit them.
-- Belgium codes a probable diagnosis as confirmed, so coded AF that the letter only suspects is no finding. Nor is
-- a stay that has the very code to suggest: WHO's I48.9 stands for flutter of no stated kind too.
-- inputs: stay_summary, findings, sources, list_af_codes
-- columns: source, stay_id, finding, type_in_letter, type_in_codes, suggested_icd10, present_codes
-- kept: published
WITH audited AS (
    SELECT
        *,
        coalesce(af_reviewed, af_rules) AS af_read,
        coalesce(type_reviewed, rules_type, 'unspecified') AS type_read,
        CASE
            WHEN af_read AND NOT af_coded THEN 'not_coded'
            WHEN af_coded AND NOT af_read AND (NOT af_uncertain OR NOT af_reviewed) THEN 'not_supported'
            WHEN
                af_read AND icd_version = 10 AND type_read <> 'unspecified'
                AND list_contains(coded_types, type_read) IS NOT true
                THEN 'other_type'
        END AS finding,
        coalesce(discharge_date, make_date(discharge_year, 7, 1), DATE '9999-01-01') AS coded_on
    FROM stay_summary
    INNER JOIN (SELECT source, coalesce(code_system, 'icd10cm') AS system_in_use FROM sources) USING (source)
    LEFT JOIN (SELECT source, stay_id, value AS subtype FROM findings WHERE finding = 'af_subtype' AND origin = 'text')
        USING (source, stay_id)
    WHERE has_note
)

SELECT
    source, stay_id, finding,
    CASE WHEN af_read THEN type_read END AS type_in_letter,
    array_to_string(list_sort(coded_types), ', ') AS type_in_codes,
    arg_max(code, af_subtype IS NOT NULL) AS suggested_icd10,
    array_to_string(list_transform(af_codes, LAMBDA each: rtrim(each[:3] || '.' || each[4:], '.')), ', ')
        AS present_codes
FROM audited
LEFT JOIN list_af_codes AS codes
    ON
        af_read AND system_in_use = code_system AND type_read = codes.af_type
        AND (af_subtype IS NULL OR subtype = af_subtype) AND coded_on BETWEEN valid_from::DATE AND valid_to::DATE
WHERE finding IS NOT NULL
GROUP BY source, stay_id, finding, type_in_letter, type_in_codes, present_codes, af_codes
HAVING list_contains(af_codes, replace(suggested_icd10, '.', '')) IS NOT true
