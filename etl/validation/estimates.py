"""From a stratified audit to a figure for all stays, with its 95% interval.

The machine has put every stay in a class, and reviewers a few. A cell is a stratum and a machine's class. Spreading
each cell's stays over the true classes as its audited stays are spread gives the table of machine against truth for
the whole hospital. Every figure is a function of that table.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

NO, YES, EXCLUDED = CLASSES = range(3)
NOT_AUDITED, UNANSWERED = -1, -2
DRAWS = 4000
TAIL = 0.025
HALF_AN_ERROR = 0.5  # As in Jeffreys' interval.

Statistic = Callable[[np.ndarray], np.ndarray]  # Of tables [..., machine, truth].


class Estimate(NamedTuple):
    value: float | None
    ci_low: float | None
    ci_high: float | None


@dataclass(frozen=True)
class Tally:
    """One entry for each cell that has stays."""

    machine: np.ndarray
    stays: np.ndarray
    audited: np.ndarray  # [cell, truth]
    unanswered: np.ndarray

    @classmethod
    def of(cls, strata: np.ndarray, machine: np.ndarray, truth: np.ndarray) -> "Tally":
        """From a number, a class and a class (or NOT_AUDITED or UNANSWERED) for each stay."""
        counts = np.zeros((strata.max() + 1, len(CLASSES), len(CLASSES) + 2))
        np.add.at(counts, (strata, machine, truth), 1)
        cells = counts.sum(axis=2).nonzero()
        found = counts[cells]
        return cls(cells[1], found.sum(axis=1), found[:, : len(CLASSES)], found[:, UNANSWERED])

    @property
    def agreeing(self) -> np.ndarray:
        return np.eye(len(CLASSES))[self.machine]

    @property
    def disagreements(self) -> int:
        return int((self.audited * (1 - self.agreeing)).sum())

    @property
    def unseen(self) -> np.ndarray:
        return self.audited.sum(axis=1, keepdims=True) == 0

    def table(self, stays: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Spread each cell's stays over the true classes, in proportion to `weights` [..., cell, truth]."""
        return self.agreeing.T @ (stays[..., None] * shares(weights))


def shares(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum(axis=-1, keepdims=True)


@np.errstate(invalid="ignore", divide="ignore")
def estimate(tally: Tally, statistic: Statistic, design_effect: float = 1, draws: int = DRAWS) -> Estimate:
    """A Bayesian bootstrap of both the audit and the stays. It is seeded: the same audit gives the same figures."""
    found = np.where(tally.unseen, tally.agreeing, tally.audited)
    value = statistic(tally.table(tally.stays, found))
    if np.isnan(value):
        return Estimate(None, None, None)
    rng = np.random.default_rng(0)
    stays = rng.standard_gamma(tally.stays / design_effect, (draws, len(tally.stays)))
    ends = []
    for direction in (-1, 1):
        weights = with_doubt(tally, found, statistic, direction)
        values = statistic(tally.table(stays, rng.standard_gamma(weights, (draws, *weights.shape))))
        ends.append(direction * max(np.nanquantile(direction * values, 1 - TAIL), direction * value))
    return Estimate(*(round(float(figure), 12) + 0.0 for figure in (value, *ends)))  # + 0.0 turns -0.0 into 0.0.


def with_doubt(tally: Tally, found: np.ndarray, statistic: Statistic, direction: int) -> np.ndarray:
    """The audit's counts, with all that it has not shown taken to push the figure in this direction.

    That is: each unanswered stay; half of any cell that nobody audited; and half an error in the cell where one more
    would matter most, so that an audit without errors still leaves room for them.
    """
    classes = np.eye(len(CLASSES))
    stands_for = tally.stays / (found.sum(axis=1) + 1)
    shift = stands_for[:, None, None] * (classes - shares(found)[:, None, :])  # [cell, the extra stay's class, truth]
    shifted = tally.table(tally.stays, found) + tally.agreeing[:, None, :, None] * shift[:, :, None, :]
    effects = np.nan_to_num(direction * statistic(shifted), nan=-np.inf)
    unseen = tally.unseen[:, 0]
    doubt = tally.unanswered + HALF_AN_ERROR * unseen
    doubt[np.where(unseen, -np.inf, effects.max(axis=1)).argmax()] += HALF_AN_ERROR
    return np.where(tally.unseen, HALF_AN_ERROR * found, found) + doubt[:, None] * classes[effects.argmax(axis=1)]


def proportion(table: np.ndarray) -> np.ndarray:
    """Stays can truly belong in or out of the denominator, so both totals are corrected."""
    truth = table.sum(axis=-2)
    return truth[..., YES] / (truth[..., YES] + truth[..., NO])


def kappa(table: np.ndarray) -> np.ndarray:
    table = table / table.sum(axis=(-2, -1), keepdims=True)
    by_chance = (table.sum(axis=-1) * table.sum(axis=-2)).sum(axis=-1)
    return (np.trace(table, axis1=-2, axis2=-1) - by_chance) / (1 - by_chance)


MEASURES: dict[str, Statistic] = {
    "sensitivity": lambda table: table[..., YES, YES] / table[..., :, YES].sum(axis=-1),
    "specificity": lambda table: table[..., NO, NO] / table[..., :, NO].sum(axis=-1),
    "ppv": lambda table: table[..., YES, YES] / table[..., YES, :].sum(axis=-1),
    "npv": lambda table: table[..., NO, NO] / table[..., NO, :].sum(axis=-1),
    "kappa": kappa,
    "agreement": lambda table: np.trace(table, axis1=-2, axis2=-1) / table.sum(axis=(-2, -1)),
}
# The audited stays that each measure rests on. Without any, it would only repeat the machine's own word.
CASES: dict[str, Statistic] = {
    "sensitivity": lambda table: table[:, YES].sum(),
    "specificity": lambda table: table[:, NO].sum(),
    "ppv": lambda table: table[YES].sum(),
    "npv": lambda table: table[NO].sum(),
    "kappa": lambda table: table.sum() - table.diagonal().max(),
    "agreement": lambda table: table.sum(),
}


def measures(tally: Tally) -> Iterator[dict[str, object]]:
    """Rows of `validation`."""
    for measure, statistic in MEASURES.items():
        cases = int(CASES[measure](tally.agreeing.T @ tally.audited))
        figures = estimate(tally, statistic) if cases else Estimate(None, None, None)
        named = dict(zip(("estimate", "ci_low", "ci_high"), figures, strict=True))
        yield {"measure": measure, "disagreements": tally.disagreements, "cases": cases, **named}
