-- A source's size tonight, as `runs` records it.
SELECT
    (SELECT count(*) FROM core.stays WHERE source = getvariable('source')) AS stays,
    (SELECT count(*) FROM core.notes WHERE source = getvariable('source')) AS notes,
    (SELECT count(*) FROM core.diagnoses WHERE source = getvariable('source')) AS diagnoses,
    (SELECT max(discharge_date) FROM core.stays WHERE source = getvariable('source')) AS data_through,
    (SELECT max(newest_data_at) FROM state.sources WHERE source = getvariable('source')) AS newest_data_at
