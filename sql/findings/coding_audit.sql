-- Stays where the codes and the rules' reading differ. A model that was trained on codes cannot audit them.
-- Belgium codes a probable diagnosis as confirmed, so coded AF that the letter only suspects is no finding.
-- inputs: stay_summary, findings, list_af_codes
-- columns: source, stay_id, finding, type_in_letter, type_in_codes, suggested_icd10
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
    LEFT JOIN (SELECT source, stay_id, value AS rules_subtype FROM findings WHERE finding = 'af_subtype' AND counts)
        USING (source, stay_id)
    WHERE has_note
)

SELECT
    source, stay_id, finding,
    CASE WHEN af_read THEN type_read END AS type_in_letter,
    array_to_string(list_sort(coded_types), ', ') AS type_in_codes,
    arg_max(code, af_subtype IS NOT NULL) AS suggested_icd10
FROM audited
LEFT JOIN list_af_codes AS codes
    ON
        af_read AND type_read = codes.af_type AND (af_subtype IS NULL OR rules_subtype = af_subtype)
        AND coded_on BETWEEN valid_from::DATE AND valid_to::DATE
WHERE finding IS NOT NULL
GROUP BY ALL
