"""The first stage: the sentences of a letter, and the blocks that they stand in."""
