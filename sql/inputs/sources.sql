-- The loaded sources that are still in the settings.
-- inputs: state.sources
-- columns: source, language, code_system, doac_label
SELECT source, language, code_system, doac_label FROM state.sources
WHERE list_contains(getvariable('configured'), source)
