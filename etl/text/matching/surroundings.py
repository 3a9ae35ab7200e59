"""The text beside many matches, each piece with a label. Copying rows of one width is faster than cutting strings."""

from typing import NamedTuple

import numpy as np
import polars as pl

from etl.text.joined import Joined

SURROUNDINGS = 90  # Characters on each side of a term, within its sentence.
LABEL = np.dtype("S6")
WIDTH = SURROUNDINGS + LABEL.itemsize


class Surroundings(NamedTuple):
    windows: np.ndarray  # For each place in the joined texts, the WIDTH bytes from there.
    starts: np.ndarray  # From here on, for each match: its places, and how much of its sentence is on each side.
    ends: np.ndarray
    room_before: np.ndarray
    room_after: np.ndarray

    @classmethod
    def of(cls, matches: pl.DataFrame, sentences: pl.DataFrame, lower: pl.Series) -> "Surroundings":
        margin = pl.Series([" " * WIDTH])
        codes, bounds = Joined.of(pl.concat([margin, lower, margin]))
        windows = np.ndarray(codes.size - WIDTH + 1, f"V{WIDTH}", codes, strides=1)
        rows, starts, ends = (matches[name].to_numpy() for name in ("sentence", "start", "end"))
        note, opens, closes = (sentences[name].to_numpy().take(rows) for name in ("note", "start", "end"))
        origins = bounds[1:].take(note)
        return cls(windows, origins + starts, origins + ends, starts - opens, closes - ends)

    def before(self, matches: np.ndarray, labels: np.ndarray) -> pl.Series:
        """Each text ends with its label."""
        rows = self.windows[self.starts.take(matches) - SURROUNDINGS]
        rows.getfield(LABEL, SURROUNDINGS)[:] = labels
        return parted(rows, SURROUNDINGS - self.room_before.take(matches).clip(0, SURROUNDINGS)).gather_every(2, 1)

    def after(self, matches: np.ndarray, labels: np.ndarray) -> pl.Series:
        """Each text opens with its label."""
        rows = self.windows[self.ends.take(matches) - LABEL.itemsize]
        rows.getfield(LABEL)[:] = labels
        return parted(rows, LABEL.itemsize + self.room_after.take(matches).clip(0, SURROUNDINGS)).gather_every(2)


def parted(rows: np.ndarray, offsets: np.ndarray) -> pl.Series:
    """Two texts for each row: up to its offset, and the rest."""
    bounds = np.arange(0, rows.nbytes + 1, WIDTH).repeat(2)[:-1]
    bounds[1::2] += offsets
    return Joined(rows.view(np.uint8), bounds).texts()
