"""Counting every run of up to three stems. A run's key is one integer, which holds the numbers of its words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy import sparse

WORD_BITS = 18
NOTE_BITS = 8  # A key and its note's place in a batch fit in one integer together.
NOTES_AT_ONCE = 1 << NOTE_BITS
LONGEST = 3
FEWEST_NOTES = 2
NO_RUN = np.iinfo(np.int64).max

Counts = tuple[np.ndarray, sparse.spmatrix]  # Keys, and notes by those. The last column is of `NO_RUN`, and empty.


@dataclass(frozen=True)
class Stemmed:
    stems: list[str]
    notes: pl.Series  # For each note, a list of positions in `stems`.

    def __getitem__(self, rows: np.ndarray) -> "Stemmed":
        return Stemmed(self.stems, self.notes.gather(rows))

    def lengths(self) -> np.ndarray:
        return self.notes.list.len().to_numpy()

    def count_runs(self, numbers: np.ndarray, longest: int) -> Iterator[Counts]:
        """A batch of notes at a time. `numbers` has one for each stem: 0 for those that are in no run."""
        for start in range(0, len(self.notes), NOTES_AT_ONCE):
            notes = self.notes.slice(start, NOTES_AT_ONCE)
            # One sort of integers both orders the cells and counts them.
            occurrences = np.sort(_keys_with_notes(notes, numbers, longest))
            firsts = _starts(occurrences)
            cells, counts = occurrences[firsts], np.diff(firsts, append=len(occurrences)).astype(np.float32)
            columns = _starts(keys := cells >> NOTE_BITS)
            layout = counts, cells.astype(np.int32) & (1 << NOTE_BITS) - 1, np.append(columns, [len(cells)] * 2)
            yield np.append(keys[columns], NO_RUN), sparse.csc_matrix(layout, (len(notes), len(columns) + 1))


@dataclass(frozen=True)
class Counted:
    """Stands in for `Stemmed` where many folds take rows of the same notes, and gives the same terms and counts.

    It leaves out only the runs of a single note, which no fold could choose.
    """

    stems: list[str]
    words: np.ndarray  # Places in a run by runs: a position in `stems` from 1, or 0 past the run's end.
    counts: sparse.csr_matrix
    all_lengths: np.ndarray
    rows: np.ndarray

    @classmethod
    def of(cls, stemmed: Stemmed, longest: int) -> "Counted":
        numbers = pl.Series(stemmed.stems, dtype=pl.String).rank("ordinal").to_numpy().astype(np.int64)
        batches = [(keys, counts.tocsr()) for keys, counts in stemmed.count_runs(numbers, longest)]
        every = pl.Series(np.concatenate([keys for keys, _ in batches])).unique().sort().to_numpy()
        for keys, counts in batches:
            counts.resize(counts.shape[0], len(every))
            counts.indices[:] = np.searchsorted(every, keys).take(counts.indices)
        counts = sparse.vstack([counts for _, counts in batches], format="csr")
        del batches
        kept = np.flatnonzero(counts.getnnz(axis=0) >= FEWEST_NOTES)
        # In alphabetical order, as terms are, so that a fold's cells need no sorting.
        kept = np.append(kept[np.lexsort(words_of(every[kept], longest)[::-1])], len(every) - 1)
        (counts := counts[:, kept]).sort_indices()
        words = words_of(every[kept[:-1]], longest)
        return cls(sorted(stemmed.stems), words, counts, stemmed.lengths(), np.arange(len(stemmed.notes)))

    def __getitem__(self, rows: np.ndarray) -> "Counted":
        return replace(self, rows=self.rows[rows])

    def lengths(self) -> np.ndarray:
        return self.all_lengths[self.rows]

    def count_runs(self, numbers: np.ndarray, longest: int) -> Iterator[Counts]:
        numbered = np.append(0, numbers)[self.words[:longest]]
        is_whole = np.count_nonzero(numbered, axis=0) == np.count_nonzero(self.words, axis=0)
        keys = sum(word << WORD_BITS * place for place, word in enumerate(numbered))
        yield np.append(np.where(is_whole, keys, NO_RUN), NO_RUN), self.counts[self.rows]


def words_of(keys: np.ndarray, longest: int) -> np.ndarray:
    """Places in a run by keys."""
    return np.array([keys >> WORD_BITS * place & (1 << WORD_BITS) - 1 for place in range(longest)])


def _keys_with_notes(notes: pl.Series, numbers: np.ndarray, longest: int) -> np.ndarray:
    """Every run of words that have a number: its key, with its note's row in the lowest bits."""
    row = np.repeat(np.arange(len(notes), dtype=np.int16), notes.list.len().to_numpy())
    word = numbers.take(notes.explode().drop_nulls().to_numpy())
    run, whole = word << NOTE_BITS | row, word > 0
    runs = [run[whole]]
    for place in range(1, longest):
        run = run[:-1] | word[place:] << NOTE_BITS + WORD_BITS * place
        whole = whole[:-1] & (word[place:] > 0) & (row[place:] == row[:-place])
        runs.append(run[whole])
    return np.concatenate(runs)


def _starts(ordered: np.ndarray) -> np.ndarray:
    """Where each distinct value begins."""
    is_new = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
    return np.flatnonzero(is_new)
