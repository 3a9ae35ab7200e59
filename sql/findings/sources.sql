-- The loaded sources that are still in the settings.
-- inputs: state.sources
-- columns: *
SELECT * FROM state.sources
WHERE list_contains(getvariable('configured'), source)
