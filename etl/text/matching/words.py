"""Sentences as numbered words. NumPy works on the bytes of many at once, so no word becomes a string of its own."""

import string
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
import polars as pl

from etl.text.folding import AT_LEAST, AT_MOST, BOXES
from etl.text.matching.spellings import usual_words

EDGE = "¶"  # Stands between sentences, so that a phrase can ask for the start or the end of one.
BLANKS = "-\n\r\t\x0b\x0c\"'"
MARKS = "".join(mark for mark in string.punctuation if mark not in BLANKS) + AT_LEAST + AT_MOST + BOXES
UNKNOWN_CODE, EDGE_CODE = 0, 1

BLANK, LETTER, MARK = range(3)
SPACES = f" {BLANKS}\xc2"  # The first of EDGE's two bytes too. The second is EDGE in Latin-1.
KINDS = bytes(BLANK if each in SPACES else MARK if each in MARKS + EDGE else LETTER for each in map(chr, range(256)))
BLOCK = 8  # Letters in a 64-bit number.
FIRST_BYTES = np.array([256**count - 1 for count in range(BLOCK + 1)], np.uint64)
LONGEST_WORD = 64  # Letters. The rest does not tell two words apart.
SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)  # The usual odd multiplier of Fibonacci hashing.
SLOT_BITS = 20


class Tokens(NamedTuple):
    """The words, marks and edges of joined sentences."""

    text: bytes
    starts: np.ndarray
    ends: np.ndarray


def split_words(sentences: pl.Series) -> Tokens:
    """An EDGE stands before each sentence and after the last. A row of dots is one mark."""
    text = pl.concat([pl.Series([""]), sentences, pl.Series([" " * BLOCK])]).str.join(EDGE).cast(pl.Binary).item()
    dots, kinds = np.frombuffer(text, np.uint8) == ord("."), np.frombuffer(bytearray(text).translate(KINDS), np.uint8)
    kinds[1:][dots[1:] & dots[:-1]] = BLANK
    # A mark always starts and ends a token. A letter does unless its neighbour is one too.
    starts, ends, is_letter = np.zeros(kinds.size, bool), np.zeros(kinds.size, bool), (kinds == LETTER).view(np.uint8)
    np.greater(kinds[1:], is_letter[:-1], out=starts[1:])
    np.greater(kinds[:-1], is_letter[1:], out=ends[1:])
    return Tokens(text, np.flatnonzero(starts), np.flatnonzero(ends))


def word_hashes(tokens: Tokens) -> np.ndarray:
    blocks = np.ndarray(len(tokens.text) - BLOCK + 1, "<u8", tokens.text, strides=1)

    def letters(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        found = blocks[starts]
        found &= FIRST_BYTES.take(lengths, mode="clip")
        return found

    lengths = tokens.ends - tokens.starts
    hashes = (letters(tokens.starts, lengths) * SCRAMBLE + lengths.view(np.uint64)) * SCRAMBLE
    longer = np.flatnonzero(lengths > BLOCK)
    for done in range(BLOCK, LONGEST_WORD, BLOCK):
        so_far, left = hashes.take(longer), lengths.take(longer) - done
        hashes[longer] = (so_far ^ (so_far >> 32) ^ letters(tokens.starts.take(longer) + done, left)) * SCRAMBLE
        longer = longer.compress(left > BLOCK)
    return hashes


class Vocabulary:
    def __init__(self, codes: Mapping[str, int], spellings: Mapping[str, str]) -> None:
        self.codes, self.spellings, self.idle_coders = codes, spellings, list["Coder"]()

    def __getstate__(self) -> dict[str, object]:
        """A cluster's workers get arrays that cannot be written, so they start their own coders."""
        return vars(self) | {"idle_coders": []}

    def look_up(self, words: list[str]) -> np.ndarray:
        """Another spelling gets the code of the usual word."""
        usual = usual_words((word for word in words if word not in self.codes), self.spellings)
        return np.array([self.codes.get(usual.get(word, word), UNKNOWN_CODE) for word in words], np.uint64)

    @contextmanager
    def coder(self) -> Iterator["Coder"]:
        """For one thread. It is kept for the next batch, with what it remembers."""
        try:
            coder = self.idle_coders.pop()
        except IndexError:
            coder = Coder(self)
        yield coder
        self.idle_coders.append(coder)


class Coder:
    """Gives each word its code. It remembers them by hash, so only the first of a kind is looked up."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.look_up = vocabulary.look_up
        self.seen = np.zeros(2**SLOT_BITS, np.uint64)  # A hash's first bits are its slot. Here are the rest and a code.

    def code(self, tokens: Tokens) -> np.ndarray:
        hashes = word_hashes(tokens)
        codes = self.seen.take((hashes >> (64 - SLOT_BITS)).view(np.int64), mode="wrap")
        codes ^= hashes << SLOT_BITS
        missed = np.flatnonzero(codes >= 2**SLOT_BITS)
        if missed.size:
            new, firsts, kinds = np.unique(hashes[missed], return_index=True, return_inverse=True)
            places = zip(tokens.starts[missed[firsts]].tolist(), tokens.ends[missed[firsts]].tolist(), strict=True)
            found = self.look_up([tokens.text[start:end].decode("latin-1") for start, end in places])
            self.seen[new >> (64 - SLOT_BITS)], codes[missed] = new << SLOT_BITS | found, found[kinds]
        return codes.view(np.int64)
