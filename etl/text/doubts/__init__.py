"""When the reader may be wrong about a note, and why."""
