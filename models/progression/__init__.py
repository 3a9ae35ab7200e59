"""Learning who progresses, and judging the models and the labels."""
