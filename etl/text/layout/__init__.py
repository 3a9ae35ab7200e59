"""The first stage: the sentences of a letter, and the sections that they stand in."""
