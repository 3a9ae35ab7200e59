"""Choosing and counting runs of up to three stems, each packed into one integer."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

BITS = 21
LONGEST = 3
NOTES_AT_ONCE = 250
FEWEST_NOTES = 2


@dataclass(frozen=True)
class Stemmed:
    stems: list[str]
    notes: pl.Series  # For each note, a list of positions in `stems`.

    def __getitem__(self, rows: np.ndarray) -> "Stemmed":
        return Stemmed(self.stems, self.notes.gather(rows))


def common_terms(stemmed: Stemmed, longest: int, most: int) -> pl.DataFrame:
    """Each `term` of those that occur in most `notes`, in alphabetical order."""
    # A run is no commoner than its words, so rare words need no number.
    words = (
        stemmed.notes.list.unique()
        .explode()
        .drop_nulls()
        .rename("stem")
        .value_counts()
        .filter(pl.col("count") >= FEWEST_NOTES)
        .with_columns(word=pl.lit(pl.Series(stemmed.stems, dtype=pl.String)).gather("stem"))
        .sort("count", "word", descending=[True, False])["word"]
        .head(most)
    )
    keys = (
        pl.concat([runs.unique().select("key").collect() for runs in _runs(stemmed, words.to_list(), longest)])
        .group_by("key")
        .len()
        .filter(pl.col("len") >= FEWEST_NOTES)
        .top_k(most, by=["len", "key"], reverse=[False, True])
    )
    spelled = pl.lit(pl.concat([pl.Series([None], dtype=pl.String), words]))
    parts = [spelled.gather(pl.col("key") // (1 << BITS * place) % (1 << BITS)) for place in range(longest)]
    return keys.select(term=pl.concat_str(parts, separator=" ", ignore_nulls=True), notes="len").sort("term")


class TermCounter:
    def __init__(self, terms: list[str]) -> None:
        runs = [term.split(" ") for term in terms]
        self.words = sorted({word for run in runs for word in run})
        self.longest = max(map(len, runs), default=1)
        number = {word: place for place, word in enumerate(self.words, 1)}
        keys = [sum(number[word] << BITS * place for place, word in enumerate(run)) for run in runs]
        self.columns = pl.Series("key", keys, pl.Int64).to_frame().with_row_index("column").cast({"column": pl.Int32})

    def count(self, stemmed: Stemmed) -> Iterator[sparse.csr_matrix]:
        """Notes by terms, a batch of notes at a time."""
        for batch, runs in enumerate(_runs(stemmed, self.words, self.longest)):
            found = runs.join(self.columns.lazy(), on="key").select("row", "column").collect()
            shape = min(NOTES_AT_ONCE, len(stemmed.notes) - batch * NOTES_AT_ONCE), len(self.columns)
            # One sort of integers both orders the cells and counts them.
            cells, counts = np.unique(
                found["row"].to_numpy() * shape[1] + found["column"].to_numpy(), return_counts=True
            )
            starts = np.searchsorted(cells, np.arange(shape[0] + 1) * shape[1])
            yield sparse.csr_matrix((counts.astype(np.float32), cells % shape[1], starts), shape)


def _runs(stemmed: Stemmed, words: list[str], longest: int) -> Iterator[pl.LazyFrame]:
    """Batches of `row` and `key`: every run of `words`, which are numbered from 1."""
    number = {word: place for place, word in enumerate(words, 1)}
    renumbered = np.array([number.get(stem, 0) for stem in stemmed.stems], np.int64)
    for start in range(0, len(stemmed.notes), NOTES_AT_ONCE):
        notes = stemmed.notes.slice(start, NOTES_AT_ONCE)
        row = np.repeat(np.arange(len(notes), dtype=np.int32), notes.list.len().to_numpy())
        word = renumbered[notes.explode().drop_nulls().to_numpy()]
        key, whole = word, word > 0
        rows, keys = [row[whole]], [key[whole]]
        for place in range(1, longest):
            key = key[:-1] | word[place:] << BITS * place
            whole = whole[:-1] & (word[place:] > 0) & (row[place:] == row[:-place])
            rows.append(row[place:][whole])
            keys.append(key[whole])
        yield pl.LazyFrame({"row": np.concatenate(rows), "key": np.concatenate(keys)})
