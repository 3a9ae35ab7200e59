"""Which language a letter is in, and a passage pasted into it."""
