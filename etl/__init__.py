"""Settings, sources, the text reader, storage and publishing."""

VERSION = "0.1.0"
