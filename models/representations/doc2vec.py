"""doc2vec: a note is the vector that best predicts its words (distributed bag of words)."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from gensim.models import doc2vec

from etl.progress import track
from models.neural.word_table import SIZE, Corpus, in_pieces, require_words, words_of
from models.parts import Representation

EPOCHS = 15
RATES = (0.05, 0.0001)


@dataclass(frozen=True)
class Tagged:
    corpus: Corpus

    def __iter__(self) -> Iterator[doc2vec.TaggedDocument]:
        return (doc2vec.TaggedDocument(words, [tag]) for tag, words in enumerate(self.corpus))


class Doc2Vec(Representation):
    model: doc2vec.Doc2Vec
    counts: dict[str, int]
    weights: np.ndarray  # A row for each word of `counts`.

    def untrained(self) -> doc2vec.Doc2Vec:
        # Threads would make the result differ from run to run.
        return doc2vec.Doc2Vec(
            dm=0, vector_size=SIZE, min_count=2, alpha=RATES[0], min_alpha=RATES[1], workers=1, seed=self.options.seed
        )

    def prepare(self, examples: pl.DataFrame) -> pl.DataFrame:
        return words_of(examples)

    def fit(self, prepared: pl.DataFrame) -> None:
        model, notes = self.untrained(), Tagged(Corpus(prepared["words"]))
        model.build_vocab(notes)
        require_words(len(model.wv))
        model.train(notes, total_examples=model.corpus_count, epochs=EPOCHS)
        self.restore({word: int(model.wv.get_vecattr(word, "count")) for word in model.wv.index_to_key}, model.syn1neg)

    def restore(self, counts: dict[str, int], weights: np.ndarray) -> None:
        """Rebuild all that inference needs. A fresh model goes through this too, and so equals a loaded one."""
        self.counts, self.weights, self.model = counts, weights, self.untrained()
        self.model.build_vocab_from_freq(counts)
        self.model.syn1neg[[self.model.wv.key_to_index[word] for word in counts]] = weights

    def transform(self, prepared: pl.DataFrame) -> np.ndarray:
        vectors = np.zeros((prepared.height, SIZE), dtype=np.float32)
        for row, words in enumerate(track(prepared["words"], "Inferring vectors", prepared.height)):
            self.infer(words.to_list(), vectors[row : row + 1])
        return vectors

    def infer(self, words: list[str], vector: np.ndarray) -> None:
        """gensim's own `infer_vector` starts from Python's string hash, and so gives another answer each night."""
        self.model.random.seed(self.options.seed)
        pieces = in_pieces(words)
        for rate in np.linspace(*RATES, EPOCHS):
            for piece in pieces:
                doc2vec.train_document_dbow(
                    self.model,
                    piece,
                    [0],
                    rate,
                    learn_words=False,
                    learn_hidden=False,
                    doctag_vectors=vector,
                    doctags_lockf=np.ones(1, dtype=np.float32),
                )

    def save(self, folder: Path) -> None:
        (folder / "counts.json").write_text(json.dumps(self.counts), encoding="utf-8")
        np.savez(folder / "weights.npz", weights=self.weights)

    def load(self, folder: Path) -> None:
        with np.load(folder / "weights.npz") as saved:
            self.restore(json.loads((folder / "counts.json").read_text(encoding="utf-8")), saved["weights"])
