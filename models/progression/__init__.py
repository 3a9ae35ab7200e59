"""Whose AF comes back: the onset cohort, its features, its labels and the models."""
