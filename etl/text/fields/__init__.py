"""From a note's mentions to its fields, a topic a file. A boolean means that the note says so."""
