"""Seeded random draws, one for each row of a frame, as Polars expressions."""

from collections.abc import Mapping

import numpy as np
import polars as pl


class Chance:
    def __init__(self, rng: np.random.Generator, rows: int) -> None:
        self.rng = rng
        self.rows = rows

    def of(self, probability: float | pl.Expr) -> pl.Expr:
        return self.uniform() < probability

    def uniform(self) -> pl.Expr:
        return pl.lit(pl.Series(self.rng.random(self.rows)))

    def normal(self, mean: float = 0, spread: float = 1) -> pl.Expr:
        return pl.lit(pl.Series(self.rng.normal(mean, spread, self.rows)))

    def between(self, lowest: int, highest: int) -> pl.Expr:
        return pl.lit(pl.Series(self.rng.integers(lowest, highest, self.rows, endpoint=True)))

    def pick(self, weights: Mapping[str, float]) -> pl.Expr:
        shares = np.array(list(weights.values())) / sum(weights.values())
        return pl.lit(pl.Series(list(weights)).gather(self.rng.choice(len(weights), self.rows, p=shares)))


def positions(counts: np.ndarray) -> np.ndarray:
    """Count from zero within groups of these sizes: [2, 3] gives [0, 1, 0, 1, 2]."""
    return np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
