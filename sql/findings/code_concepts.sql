-- What each code in use stands for, by the prefixes in lists/codes.csv, where _ is any one character.
WITH prefixes AS (
    SELECT
        concept,
        kind,
        icd_version::TINYINT AS icd_version,
        unnest(string_split(prefixes, ' ')) AS prefix
    FROM list_codes
)

SELECT DISTINCT
    used.kind,
    used.icd_version,
    code,
    concept
FROM (SELECT DISTINCT kind, icd_version, code FROM stay_records) AS used
INNER JOIN prefixes
    ON
        used.kind = prefixes.kind AND used.icd_version = prefixes.icd_version
        AND left(code, 2) = left(prefix, 2) AND code LIKE prefix || '%'
