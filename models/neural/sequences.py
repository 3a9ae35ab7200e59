"""Notes as sequences of word vectors, with each word's vector stored once."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Sequences:
    notes: list[np.ndarray]  # Rows of `words` and `vectors`.
    words: list[str]
    vectors: np.ndarray

    def __len__(self) -> int:
        return len(self.notes)

    def __getitem__(self, rows: np.ndarray) -> "Sequences":
        return Sequences([self.notes[row] for row in np.arange(len(self))[rows]], self.words, self.vectors)
