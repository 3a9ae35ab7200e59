"""The audit's figures as people need them: how well afqi reads here, and whether that is known well enough yet."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil
from typing import Any

import polars as pl

KEY_FINDINGS = ("af", "score_stated", "anticoagulant")
WANTED_MARGIN = 0.05
WIDEST_USEFUL_INTERVAL = 0.2
FEWEST_LETTERS = 50  # With fewer, one slip moves every figure, and no slip proves little.
LETTERS_STEP = 10


@dataclass(frozen=True)
class Figure:
    """With its 95% interval. Without a value, there are no cases yet."""

    value: float | None = None
    low: float = 0
    high: float = 0
    is_rough: bool = False


@dataclass(frozen=True)
class Verdict:
    agreement: dict[str, Figure]  # For each key finding, the share of stays that afqi reads as reviewers do.
    letters_needed: int  # More, until each of those is known within WANTED_MARGIN.


def figure(value: float, low: float, high: float, audited: int) -> Figure:
    return Figure(value, low, high, audited < FEWEST_LETTERS or high - low > WIDEST_USEFUL_INTERVAL)


def figures_by_finding(validation: pl.DataFrame, least_cases: int = 1) -> dict[str, dict[str, Figure]]:
    """From one source's rows of `validation`."""
    figures: dict[str, dict[str, Figure]] = {}
    for row in validation.iter_rows(named=True):
        is_known = row["estimate"] is not None and row["cases"] >= least_cases
        own = figure(row["estimate"], row["ci_low"], row["ci_high"], row["audited"]) if is_known else Figure()
        figures.setdefault(row["finding"], {})[row["measure"]] = own
    return figures


def verdict_of(validation: pl.DataFrame) -> Verdict:
    """An interval narrows with the square root of the sample."""
    figures, audited = figures_by_finding(validation), max(validation["audited"])
    agreement = {finding: figures[finding]["agreement"] for finding in KEY_FINDINGS}
    margin = max((each.high - each.low) / 2 for each in agreement.values())
    wanted = max(FEWEST_LETTERS, round(audited * (margin / WANTED_MARGIN) ** 2))
    return Verdict(agreement, max(0, LETTERS_STEP * ceil((wanted - audited) / LETTERS_STEP)))


def correction_of(row: Mapping[str, Any]) -> Figure:
    """How far reading errors move an indicator, from a row of `qi_corrected`. Both sides cover the same stays."""
    value, low, high = (row[column] - row["machine_proportion"] for column in ("proportion", "ci_low", "ci_high"))
    return figure(value, low, high, row["audited"])
