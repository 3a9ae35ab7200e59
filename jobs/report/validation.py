"""What the audit says of afqi's reading. Figures are whole percents, and the sample's size is rounded."""

from dataclasses import dataclass

import polars as pl

from etl.validation.verdict import Figure, Verdict, correction_of, figures_by_finding, verdict_of
from jobs.report.disclosure import Disclosure


@dataclass(frozen=True)
class Validation:
    audited: int
    verdict: Verdict
    measures: dict[str, dict[str, Figure]]  # By finding and measure.
    corrections: dict[str, Figure]  # By indicator.
    has_later_stays: bool


def shown_validation(
    measures: pl.DataFrame, corrected: pl.DataFrame, indicators: list[str], disclosure: Disclosure
) -> Validation | None:
    """Only the `indicators` whose share is shown get a correction."""
    audited = disclosure.count(max(measures["audited"], default=0))
    if not audited:
        return None
    rows = corrected.filter(pl.col("indicator").is_in(indicators)).drop_nulls(["proportion", "machine_proportion"])
    return Validation(
        audited,
        verdict_of(measures),
        figures_by_finding(measures, least_cases=disclosure.least_shown),
        {row["indicator"]: correction_of(row) for row in rows.iter_rows(named=True)},
        any(map(disclosure.count, corrected["stays_not_covered"])),
    )
