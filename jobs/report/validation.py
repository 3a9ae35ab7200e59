"""What the audit sample says of afqi's reading, too coarsely to count the few stays that it got wrong."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import floor

import polars as pl

from jobs.report.disclosure import Ledger
from jobs.report.headlines import Headline
from jobs.report.shares import Row

BOUND_STEP, SAMPLE_STEP = 0.05, 10
HIGHEST_BELOW_ONE = 0.99


@dataclass(frozen=True)
class Estimate:
    """With few disagreements, only an interval that is rounded outwards."""

    value: float | None
    low: float
    high: float


@dataclass(frozen=True)
class Validation:
    audited_at_least: int
    measures: dict[str, dict[str, Estimate]]  # By finding and measure.
    corrected: dict[str, Estimate]  # By indicator.
    has_later_stays: bool


def shown_validation(
    measures: pl.DataFrame, corrected: pl.DataFrame, headlines: Mapping[str, Headline], ledger: Ledger
) -> Validation | None:
    enough = pl.col("audited") >= max(SAMPLE_STEP, ledger.min_count)
    measures, corrected = (rows.filter(enough, pl.col("ci_low").is_not_null()) for rows in (measures, corrected))
    if measures.is_empty():
        return None
    by_finding: dict[str, dict[str, Estimate]] = {}
    for row in measures.iter_rows(named=True):
        by_finding.setdefault(row["finding"], {})[row["measure"]] = estimate(row["estimate"], row, ledger)
    return Validation(
        max(measures["audited"]) // SAMPLE_STEP * SAMPLE_STEP,
        by_finding,
        {
            row["indicator"]: estimate(row["proportion"], row, ledger)
            for row in corrected.iter_rows(named=True)
            if headlines[row["indicator"]].proportion is not None
        },
        any(corrected["stays_not_covered"]),
    )


def estimate(value: float | None, row: Row, ledger: Ledger) -> Estimate:
    if ledger.is_small(row["disagreements"]):
        return Estimate(None, rounded_down(row["ci_low"]), -rounded_down(-row["ci_high"]))
    if value is not None and HIGHEST_BELOW_ONE < value < 1:  # Rounded to 100%, it would claim that there is no error.
        value = HIGHEST_BELOW_ONE
    return Estimate(value, row["ci_low"], row["ci_high"])


def rounded_down(bound: float) -> float:
    return floor(round(bound / BOUND_STEP, 9)) * BOUND_STEP
