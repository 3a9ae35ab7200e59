"""fastText word vectors: trained on the notes, or read from a pretrained file."""

import gzip
import hashlib
import json
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import polars as pl
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import ft_ngram_hashes, load_facebook_vectors

from etl.errors import UserError
from etl.progress import log
from models.representations.stems import WORD

SIZE = 100
SUBWORD_LENGTHS = (3, 6)
SUBWORD_BUCKETS = 50_000
WORDS_TO_SEE = 2_000_000  # Small sets are gone through more often.
LONGEST_TEXT = 10_000  # gensim ignores a text's further words.

# Pretrained files start with their most frequent words. BioWordVec has 16 million, which would take 13 GB.
PRETRAINED_WORDS_READ = 1_000_000
PRETRAINED_WORDS_KEPT = 100_000
FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")


def words_of(examples: pl.DataFrame) -> pl.DataFrame:
    text = pl.col("text").fill_null("").str.to_lowercase().str.normalize("NFKC")
    return examples.select(words=text.str.extract_all(WORD))


def in_pieces(words: list[str]) -> list[list[str]]:
    return [words[start : start + LONGEST_TEXT] for start in range(0, len(words), LONGEST_TEXT)]


@dataclass(frozen=True)
class Corpus:
    """Texts for gensim, made one at a time: as Python strings all together they take ten times the memory."""

    notes: pl.Series

    def __iter__(self) -> Iterator[list[str]]:
        for words in self.notes:
            yield from in_pieces(words.to_list())


@dataclass
class WordTable:
    words: list[str]
    vectors: np.ndarray
    subwords: np.ndarray  # Empty for a pretrained file, whose own take gigabytes.

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def lookup(self, words: list[str]) -> np.ndarray:
        """A new word is the mean of its subwords, or zeros without those."""
        found = np.zeros((len(words), self.vectors.shape[1]), dtype=np.float32)
        for at, word in enumerate(words):
            if word in self.rows:
                found[at] = self.vectors[self.rows[word]]
            elif len(self.subwords):
                found[at] = self.subwords[ft_ngram_hashes(word, *SUBWORD_LENGTHS, len(self.subwords))].mean(axis=0)
        return found

    def save(self, folder: Path) -> None:
        (folder / "words.json").write_text(json.dumps(self.words), encoding="utf-8")
        np.savez(folder / "vectors.npz", vectors=self.vectors, subwords=self.subwords)

    @classmethod
    def load(cls, folder: Path) -> "WordTable":
        with np.load(folder / "vectors.npz") as saved:
            words = json.loads((folder / "words.json").read_text(encoding="utf-8"))
            return cls(words, saved["vectors"], saved["subwords"])


_last_trained: dict[tuple[str, int], WordTable] = {}


def self_trained(notes: pl.Series, seed: int) -> WordTable:
    """The last table is kept, as a comparison asks for the same one for each pooling."""
    key = (hashlib.sha256(notes.list.join(" ").hash().to_numpy().tobytes()).hexdigest(), seed)
    if key not in _last_trained:
        _last_trained.clear()
        _last_trained[key] = train(notes, seed)
    return _last_trained[key]


def train(notes: pl.Series, seed: int) -> WordTable:
    shortest, longest = SUBWORD_LENGTHS
    # Threads would make the result differ from run to run.
    model = FastText(
        vector_size=SIZE, sg=1, min_count=2, min_n=shortest, max_n=longest, bucket=SUBWORD_BUCKETS, workers=1, seed=seed
    )
    corpus = Corpus(notes)
    model.build_vocab(corpus)
    require_words(len(model.wv))
    epochs = int(np.clip(WORDS_TO_SEE // model.corpus_total_words, 3, 20))
    log.info("Training word vectors on %s words, %d times", f"{model.corpus_total_words:,}", epochs)
    model.train(corpus, total_examples=model.corpus_count, epochs=epochs, start_alpha=0.05)
    return WordTable(model.wv.index_to_key, model.wv.vectors, model.wv.vectors_ngrams)


def require_words(count: int) -> None:
    if not count:
        raise UserError("No word occurs twice in the training notes. Check the text column, or give more notes.")


def pretrained(notes: pl.Series, path: str) -> WordTable:
    """The file's vectors for the words of these notes and for its most frequent ones, so that it is needed no more."""
    source = read_vectors(path)
    # Words are looked up in lower case. Of a file's several spellings, the most frequent comes last and wins.
    spellings = {word.lower(): word for word in reversed(source.index_to_key[:PRETRAINED_WORDS_READ]) if word}
    own = [word for word in notes.explode().drop_nulls().unique().sort() if word in spellings or word in source]
    if not own:
        raise UserError(f"{path}: it has no word of the training notes. Give vectors for their language.")
    frequent = (word.lower() for word in source.index_to_key[:PRETRAINED_WORDS_KEPT] if word)
    words = list(dict.fromkeys([*own, *frequent]))
    vectors = np.stack([source[spellings.get(word, word)] for word in words])
    return WordTable(words, vectors, vectors[:0])


@lru_cache(maxsize=1)
def read_vectors(name: str) -> KeyedVectors:
    path = Path(name).expanduser().absolute()  # gensim would also take a URL.
    if not path.is_file():
        raise UserError(f"{name}: no such file. Give --vectors a fastText .bin or .vec file, or a word2vec one.")
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            whole_model = file.read(len(FASTTEXT_MAGIC)) == FASTTEXT_MAGIC
        if whole_model and path.suffix == ".gz":  # gensim would take the packed bytes for numbers.
            raise UserError(f"{name}: this fastText model is packed. Unpack it, and give the .bin file.")
        if whole_model:
            return load_facebook_vectors(str(path))
        return KeyedVectors.load_word2vec_format(
            str(path), binary=".bin" in path.suffixes, limit=PRETRAINED_WORDS_READ, unicode_errors="replace"
        )
    except (ValueError, EOFError, AssertionError, gzip.BadGzipFile, struct.error) as error:
        raise UserError(
            f"{name}: these word vectors cannot be read; the file is cut short or of another kind.\n"
            "Give a fastText model, or word2vec's format: binary with .bin in its name, else text."
        ) from error
