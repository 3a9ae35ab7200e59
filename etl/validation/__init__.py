"""Local validation: a blind audit of a random sample, and what it says of the reading and of the indicators."""
