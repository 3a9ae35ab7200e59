"""fastText vectors: pooled to one a note, or word by word for the LSTM."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.preprocessing import normalize

from models.neural.sequences import Sequences
from models.neural.word_table import WordTable, pretrained, read_vectors, self_trained, words_of
from models.parts import Representation

MOST_WORDS = 4000  # Of a note, for the LSTM. A discharge letter has one or two thousand.


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)


class FromWordTable(Representation):
    table: WordTable

    def check(self) -> None:
        if self.options.vectors:
            read_vectors(self.options.vectors)

    def prepare(self, examples: pl.DataFrame) -> pl.DataFrame:
        return words_of(examples)

    def fit(self, prepared: pl.DataFrame) -> None:
        notes, path = prepared["words"], self.options.vectors
        self.table = pretrained(notes, path) if path else self_trained(notes, self.options.seed)

    def sequences(self, notes: pl.Series) -> Sequences:
        tokens = notes.explode().drop_nulls()
        words = tokens.unique().sort().to_list()
        rows = tokens.cast(pl.Enum(words)).to_physical().to_numpy().astype(np.int32)
        ends = np.cumsum(notes.list.len().to_numpy(), dtype=np.int64)
        return Sequences(np.split(rows, ends)[:-1], words, self.table.lookup(words))

    def save(self, folder: Path) -> None:
        self.table.save(folder)

    def load(self, folder: Path) -> None:
        self.table = WordTable.load(folder)


class WordVectors(FromWordTable):
    def transform(self, prepared: pl.DataFrame) -> Sequences:
        found = self.sequences(prepared["words"].list.head(self.options.max_tokens or MOST_WORDS))
        # Vectors from few notes all point nearly the same way, and an LSTM cannot tell them apart until that is gone.
        centred = found.vectors - self.table.vectors.mean(axis=0)
        return replace(found, vectors=unit_rows(centred) * found.vectors.any(axis=1, keepdims=True))


class FastText(FromWordTable):
    """Pooling: the `mean`; the mean weighted by `tfidf`; or fastText's `sentence` vector, the mean of unit vectors."""

    notes: int
    notes_with: dict[str, int]

    def fit(self, prepared: pl.DataFrame) -> None:
        super().fit(prepared)
        self.notes = prepared.height
        self.notes_with = dict(
            prepared["words"].list.unique().explode().drop_nulls().value_counts().sort("words").rows()
        )

    def transform(self, prepared: pl.DataFrame) -> np.ndarray:
        found = self.sequences(prepared["words"])
        if not found.words:
            return np.zeros((len(found), found.vectors.shape[1]), dtype=np.float32)
        weights = np.asarray(found.vectors.any(axis=1), dtype=np.float32)  # Unknown words do not dilute the mean.
        if self.options.pooling == "tfidf":
            notes_with = np.array([self.notes_with.get(word, 0) for word in found.words])
            weights *= np.log((1 + self.notes) / (1 + notes_with)) + 1
        columns = np.concatenate(found.notes)
        starts = np.cumsum([0, *map(len, found.notes)])
        shares = sparse.csr_matrix((weights[columns], columns, starts), shape=(len(found), len(found.words)))
        vectors = unit_rows(found.vectors) if self.options.pooling == "sentence" else found.vectors
        return normalize(shares, norm="l1") @ vectors

    def save(self, folder: Path) -> None:
        super().save(folder)
        (folder / "counts.json").write_text(json.dumps([self.notes, self.notes_with]), encoding="utf-8")

    def load(self, folder: Path) -> None:
        super().load(folder)
        self.notes, self.notes_with = json.loads((folder / "counts.json").read_text(encoding="utf-8"))
