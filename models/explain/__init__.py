"""Which words of a note made a model give its answer."""
