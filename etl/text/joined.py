"""Texts end to end in one buffer. Comparing all its bytes at once is many times faster than a search in each row."""

import operator
from functools import reduce
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

PLACES_AT_ONCE = 2**18  # They fit the processor's cache.


class Joined(NamedTuple):
    """A *place* is the offset of a byte in `codes`."""

    codes: np.ndarray
    bounds: np.ndarray  # The place of each text's start, and of the last one's end.

    @classmethod
    def of(cls, texts: pl.Series) -> "Joined":
        _, bounds, codes = texts.to_arrow(compat_level=pl.CompatLevel.oldest()).buffers()
        return cls(np.frombuffer(codes, np.uint8), np.frombuffer(bounds, np.int64, texts.len() + 1))

    def texts(self) -> pl.Series:
        return self.between(self.bounds)

    def between(self, places: np.ndarray) -> pl.Series:
        """The text from each of these rising places to the next. It is not copied."""
        return pl.Series(self.as_arrow(places))

    def as_arrow(self, places: np.ndarray) -> pa.Array:
        buffers = [None, pa.py_buffer(places.astype(np.int64, copy=False)), pa.py_buffer(self.codes)]
        return pa.Array.from_buffers(pa.large_string(), places.size - 1, buffers)

    def lowered(self) -> "Joined":
        """A copy in lower case, of texts in ASCII. Its codes can be changed."""
        lower = pc.ascii_lower(self.as_arrow(self.bounds))
        codes = np.frombuffer(lower.buffers()[2], np.uint8, self.codes.size)
        return self._replace(codes=np.require(codes, requirements="W"))

    def at(self, places: np.ndarray) -> np.ndarray:
        return self.codes.take(places, mode="clip") if self.codes.size else np.zeros(places.size, np.uint8)

    def is_any(self, characters: str) -> pl.Series:
        """For each byte."""
        codes = pl.Series(self.codes)
        return reduce(operator.or_, (codes == code for code in characters.encode()))

    def parts(self, ends: np.ndarray) -> pl.DataFrame:
        """Cut at these rising places, among which is each text's end. `start` and `end` count within the `note`."""
        places, counts = np.append(0, ends), np.diff(ends.searchsorted(self.bounds[1:], "right"), prepend=0)
        origins = self.bounds[:-1].repeat(counts)
        return pl.DataFrame(
            {
                "note": np.arange(counts.size, dtype=np.uint32).repeat(counts),
                "place": places[:-1],
                "start": (places[:-1] - origins).astype(np.int32),
                "end": (ends - origins).astype(np.int32),
                "text": self.between(places),
                "first_byte": self.at(places[:-1]),
            }
        ).set_sorted("note")


def places_of(marked: pl.Series) -> np.ndarray:
    """As `arg_true`, but several times faster."""
    places = pl.int_range(min(PLACES_AT_ONCE, marked.len()), eager=True)
    blocks = ((start, marked.slice(start, PLACES_AT_ONCE)) for start in range(0, marked.len() + 1, PLACES_AT_ONCE))
    return np.concatenate([places.head(block.len()).filter(block).to_numpy() + start for start, block in blocks])


def first_in(parts: pl.DataFrame, marked: pl.Series) -> pl.Series:
    """For each of the `parts` of joined texts: how far in its first marked byte is, or null."""
    places, starts = places_of(marked), parts["place"].to_numpy()
    rows = starts.searchsorted(places, "right") - 1
    firsts = np.flatnonzero(np.diff(rows, prepend=-1))
    rows, offsets = rows[firsts], places[firsts] - starts[rows[firsts]]
    inside = offsets < (parts["end"] - parts["start"]).to_numpy()[rows]
    return pl.repeat(None, parts.height, dtype=pl.Int32, eager=True).scatter(rows[inside], offsets[inside])


def kinds_of(texts: pl.Series) -> tuple[pl.Series, np.ndarray]:
    """The distinct texts, and for each row the number of its own among them. No text may be null."""
    coded = texts.to_arrow(compat_level=pl.CompatLevel.newest()).dictionary_encode()
    return pl.Series(coded.dictionary), pl.Series(coded.indices).to_numpy()
