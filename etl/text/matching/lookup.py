"""A dictionary of whole numbers that answers for a whole array at once."""

from collections.abc import Mapping

import numpy as np

SLOTS = 2**19


class Lookup:
    def __init__(self, values: Mapping[int, int]) -> None:
        keys = np.fromiter(values, np.int64)
        order = np.argsort(keys % SLOTS)
        self.keys, self.values = keys[order], np.fromiter(values.values(), np.int64)[order]
        counts = np.bincount(keys % SLOTS, minlength=SLOTS)
        self.is_used, self.firsts, self.fullest = counts > 0, (counts.cumsum() - counts).astype(np.int32), counts.max()

    def find(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The places of the keys that it holds, and their values."""
        slots = keys & (SLOTS - 1)
        tried = np.flatnonzero(self.is_used.take(slots))
        keys, at = keys.take(tried), self.firsts.take(slots.take(tried)).astype(np.int64)
        for _ in range(self.fullest - 1):  # The keys of one slot stand together.
            at += self.keys.take(at, mode="clip") != keys
        found = np.flatnonzero(self.keys.take(at, mode="clip") == keys)
        return tried.take(found), self.values.take(at.take(found))
