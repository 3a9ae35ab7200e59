"""Choosing the runs of stems that become a model's terms, and counting those."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from scipy import sparse

from models.representations.runs import FEWEST_NOTES, NO_RUN, WORD_BITS, Counted, Stemmed, words_of


def common_terms(notes: Stemmed | Counted, longest: int, most: int) -> pl.DataFrame:
    """Each `term` of those that occur in most `notes`, in alphabetical order."""
    # A run is no commoner than its words, so rare words need no number.
    words = (
        _notes_with_each_run(notes, np.arange(1, len(notes.stems) + 1), longest=1)
        .with_columns(word=pl.lit(pl.Series(notes.stems, dtype=pl.String)).gather(pl.col("key") - 1))
        .sort("notes", "word", descending=[True, False])["word"]
        .head(most)
    )
    keys = _notes_with_each_run(notes, _numbered(notes.stems, words), longest)
    keys = keys.top_k(most, by=["notes", "key"], reverse=[False, True])
    spelled = pl.concat([pl.Series([None], dtype=pl.String), words])
    parts = [spelled.gather(numbers) for numbers in words_of(keys["key"].to_numpy(), longest)]
    return keys.select(term=pl.concat_str(parts, separator=" ", ignore_nulls=True), notes="notes").sort("term")


class TermCounter:
    def __init__(self, terms: list[str]) -> None:
        runs = pl.Series(terms, dtype=pl.String).str.split(" ")
        self.words, lengths = runs.explode().unique().sort(), runs.list.len().to_numpy()
        self.longest = int(lengths.max())
        places = (runs.list.get(place, null_on_oob=True) for place in range(self.longest))
        keys = np.sum([_numbered(words, self.words) << WORD_BITS * place for place, words in enumerate(places)], axis=0)
        self.keys, self.order = np.unique(keys, return_inverse=True)

    def count(self, notes: Stemmed | Counted) -> Iterator[sparse.csr_matrix]:
        """Notes by terms, a batch of notes at a time."""
        for keys, counts in notes.count_runs(_numbered(notes.stems, self.words), self.longest):
            by_key = np.argsort(keys, kind="stable")
            at = by_key[np.searchsorted(keys, self.keys, sorter=by_key)]
            yield counts[:, np.where(keys[at] == self.keys, at, len(keys) - 1)[self.order]].tocsr()


def _numbered(stems: list[str] | pl.Series, words: pl.Series) -> np.ndarray:
    """Each stem's place among `words`, from 1. Other stems get 0."""
    numbers = np.arange(1, len(words) + 1)
    return pl.Series(stems, dtype=pl.String).replace_strict(words, numbers, default=0, return_dtype=pl.Int64).to_numpy()


def _notes_with_each_run(notes: Stemmed | Counted, numbers: np.ndarray, longest: int) -> pl.DataFrame:
    batches = [
        pl.DataFrame({"key": keys, "notes": counts.getnnz(axis=0)})
        for keys, counts in notes.count_runs(numbers, longest)
    ]
    return pl.concat(batches).group_by("key").sum().filter(pl.col("notes") >= FEWEST_NOTES, pl.col("key") != NO_RUN)
