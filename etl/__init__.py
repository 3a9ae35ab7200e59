"""Settings, sources, the text reader, storage and publishing."""
