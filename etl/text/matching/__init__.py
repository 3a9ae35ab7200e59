"""The second stage: the terms and cues that a sentence holds."""
