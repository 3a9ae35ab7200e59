"""How well the silver labels agree with a user's own."""

import numpy as np
import polars as pl

from models.evaluation.metrics import bootstrap, confusion

MEASURES = ("agreement", "kappa", "sensitivity", "specificity")
AGREEMENT = {"measure": pl.String, **dict.fromkeys(["estimate", "ci_low", "ci_high"], pl.Float64), "patients": pl.Int32}


def agreement(labels: pl.DataFrame) -> pl.DataFrame:
    """Of silver with gold, on the patients who have both."""
    both = labels.drop_nulls(["silver", "gold"])
    if both.is_empty():
        return pl.DataFrame(schema=AGREEMENT)
    gold, silver = both["gold"].to_numpy(), both["silver"].to_numpy()

    def figures(weights: np.ndarray) -> np.ndarray:
        shares = confusion(gold, silver, 2, weights) / weights.sum()
        chance = shares.sum(axis=0) @ shares.sum(axis=1)
        with np.errstate(invalid="ignore"):
            specificity, sensitivity = shares.diagonal() / shares.sum(axis=1)
            return np.array([shares.trace(), (shares.trace() - chance) / (1 - chance), sensitivity, specificity])

    estimates = zip(MEASURES, bootstrap(figures, np.arange(both.height)), strict=True)
    return pl.DataFrame([(name, *each.values(), both.height) for name, each in estimates], AGREEMENT, orient="row")
