"""A note's words, and the weights that a method gives them."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property

import numpy as np
import polars as pl

WORD = re.compile(r"(?:[^\W_][\u0300-\u036f]*)+")

Read = Callable[[list[str]], pl.DataFrame]  # From texts to the examples that a model takes.


def spelling(word: str) -> str:
    return unicodedata.normalize("NFKC", word.lower())


@dataclass(frozen=True)
class Note:
    text: str

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return [match.span() for match in WORD.finditer(self.text)]

    @cached_property
    def words(self) -> list[str]:
        return [spelling(self.text[start:end]) for start, end in self.spans]

    @cached_property
    def distinct(self) -> list[str]:
        return list(dict.fromkeys(self.words))

    @cached_property
    def gaps(self) -> list[str]:
        return WORD.split(self.text)

    @cached_property
    def pieces(self) -> list[tuple[str, str, str]]:
        """Each word, the gap before it, and both as they are written."""
        parts = zip(self.words, self.gaps, self.spans, strict=False)
        return [(word, gap, gap + self.text[start:end]) for word, gap, (start, end) in parts]

    def words_within(self, start: int, end: int) -> list[int]:
        return [at for at, (first, last) in enumerate(self.spans) if first < end and start < last]

    def keeping(self, words: Collection[str]) -> str:
        """The text without its other words. Lines and punctuation stay."""
        return "".join([kept if word in words else gap for word, gap, kept in self.pieces]) + self.gaps[-1]

    def spread(self, weights: dict[str, float]) -> np.ndarray:
        """Share each distinct word's weight among its occurrences."""
        _, place, counts = np.unique(self.words, return_inverse=True, return_counts=True)
        return np.array([weights.get(word, 0.0) for word in self.words]) / counts[place]

    def aligned(self, words: list[str], weights: Sequence[float] | np.ndarray) -> np.ndarray:
        """Carry weights over from the words of a passage that was cut from this note."""
        carried = np.zeros(len(self.words))
        for here, there, size in SequenceMatcher(None, self.words, words, autojunk=False).get_matching_blocks():
            carried[here : here + size] = weights[there : there + size]
        return carried


@dataclass(frozen=True)
class Explanation:
    """A positive weight speaks for `label`, and a negative one against it."""

    note: Note
    label: str
    weights: np.ndarray  # One for each of the note's words.
    other: dict[str, float] = field(default_factory=dict)  # What is no word of the note, such as a word that it lacks.

    def words(self) -> pl.DataFrame:
        """`word`, `start`, `end` and `weight` of each occurrence that counts."""
        rows = [(word, *span) for word, span in zip(self.note.words, self.note.spans, strict=True)]
        found = pl.DataFrame(rows, schema={"word": pl.String, "start": pl.Int64, "end": pl.Int64}, orient="row")
        return found.with_columns(weight=pl.Series(self.weights, dtype=pl.Float64)).filter(pl.col("weight") != 0)

    def totals(self) -> dict[str, float]:
        """Each distinct word's weight, from the most in favour to the most against."""
        totals = self.words().group_by("word").agg(pl.col("weight").sum())
        return dict(totals.sort("weight", "word", descending=[True, False]).iter_rows())

    def top(self, count: int) -> dict[str, float]:
        """The words that speak most for the label."""
        return {word: weight for word, weight in list(self.totals().items())[:count] if weight > 0}
