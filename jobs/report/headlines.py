"""Each indicator in the last twelve months, in the twelve before, and over all periods."""

from dataclasses import dataclass
from datetime import date
from typing import Any

import polars as pl

from jobs.report.disclosure import Counts, Disclosure, Share

Row = dict[str, Any]

DOCUMENTED, ANTICOAGULATED = "score_documented", "anticoagulated_esc2024"
LEADING = (DOCUMENTED, ANTICOAGULATED)  # These have a trend, and are compared between departments.
KEY_INDICATORS = (*LEADING, "bleeding_risk_documented")
# Only these two: the undetermined stays of the other anticoagulation indicators are nearly the same ones.
WITH_UNDETERMINED = (ANTICOAGULATED, "creatinine_measured")


@dataclass(frozen=True)
class Span:
    """Of whole months."""

    first: date
    last: date

    @classmethod
    def of(cls, period: str) -> "Span":
        """From 2024-01/2024-12, or from one month."""
        months = [date.fromisoformat(f"{month}-01") for month in period.split("/")]
        return cls(months[0], months[-1])


@dataclass(frozen=True)
class Headline:
    overall: Share
    recent: Share | None
    before: Share | None
    undetermined: int | None

    @property
    def change(self) -> float | None:
        now, then = (share and share.proportion for share in (self.recent, self.before))
        return now - then if isinstance(now, float) and isinstance(then, float) else None

    @property
    def at_best(self) -> float | None:
        """If every undetermined stay had met the indicator."""
        if not self.undetermined or self.overall.numerator is None or not self.overall.denominator:
            return None
        return min(1, (self.overall.numerator + self.undetermined) / self.overall.denominator)


def counts_of(row: Row | None) -> Counts:
    return Counts(row["numerator"], row["denominator"], row["patients"]) if row else Counts()


def twelve_month_periods(cells: pl.DataFrame) -> list[str]:
    """The last one first. MIMIC has none, as its dates are shifted."""
    return cells.filter(period_type="twelve_months")["period"].unique().sort(descending=True).to_list()


def all_months(cells: pl.DataFrame) -> Span | None:
    months = cells.filter(period_type="month")["period"].sort()
    return Span.of(f"{months[0]}/{months[-1]}") if len(months) else None


def shown_headlines(totals: pl.DataFrame, cells: pl.DataFrame, disclosure: Disclosure) -> dict[str, Headline]:
    """From `headlines`, and the same population's undivided rows of `qi_proportions`."""
    periods = twelve_month_periods(cells)
    rows = cells.filter(period_type="twelve_months").rows_by_key(["indicator", "period"], named=True, unique=True)

    def share(indicator: str, years_back: int) -> Share | None:
        if years_back >= len(periods):
            return None
        return disclosure.share(counts_of(rows.get((indicator, periods[years_back]))))

    return {
        name: Headline(
            overall=disclosure.share(counts_of(row)),
            recent=share(name, 0),
            before=share(name, 1),
            undetermined=disclosure.count(row["undetermined"]) if name in WITH_UNDETERMINED else None,
        )
        for name, row in totals.rows_by_key("indicator", named=True, unique=True).items()
    }
