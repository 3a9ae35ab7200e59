"""The study of AF progression: its cohort, features and labels."""
