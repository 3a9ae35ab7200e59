"""A dictionary of whole numbers that answers for a whole array at once."""

import numpy as np

SLOTS = 2**19


class Lookup:
    def __init__(self, keys: np.ndarray, values: np.ndarray) -> None:
        order = np.argsort(keys % SLOTS)
        self.keys, self.values = keys[order], values[order]
        used, firsts, counts = np.unique(self.keys % SLOTS, return_index=True, return_counts=True)
        self.is_used, self.firsts, self.fullest = (
            np.zeros(SLOTS, bool),
            np.zeros(SLOTS, np.int32),
            counts.max(initial=0),
        )
        self.is_used[used], self.firsts[used] = True, firsts

    def find(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The places of the keys that it holds, and their values."""
        slots = keys & (SLOTS - 1)
        tried = np.flatnonzero(self.is_used.take(slots, mode="wrap"))
        keys, at = keys.take(tried), self.firsts.take(slots.take(tried)).astype(np.int64)
        for _ in range(self.fullest - 1):  # The keys of one slot stand together.
            at += self.keys.take(at, mode="clip") != keys
        found = np.flatnonzero(self.keys.take(at, mode="clip") == keys)
        return tried.take(found), self.values.take(at.take(found))
