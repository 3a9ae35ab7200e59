"""The third stage: whether a mention is so, when, and of whom, by the cues around it."""
