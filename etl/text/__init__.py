"""The reader of notes: Polars expressions, driven by the rule files in `languages/`."""
