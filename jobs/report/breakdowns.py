"""The leading indicators by period and by department."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import groupby
from math import sqrt
from operator import add

import polars as pl

from jobs.report.disclosure import Count, Ledger, total
from jobs.report.joining import absorb_last, join_neighbours
from jobs.report.shares import ANTICOAGULATED, DOCUMENTED, Share

MOST_PERIODS, MOST_DEPARTMENTS = 36, 12
LEAST_SHARE_UNJOINED = 0.75
SIGMAS = 3
UNNAMED = ""


@dataclass(frozen=True)
class Group:
    """One or more periods or departments, with their counts for each indicator."""

    names: tuple[str, ...]
    shares: Mapping[str, Share]
    fewest_patients: Mapping[str, int]  # A lower bound, as a patient may be in several of them.
    provisional: bool

    def __add__(self, other: "Group") -> "Group":
        shares = {
            name: Share(own.met + other.shares[name].met, own.unmet + other.shares[name].unmet)
            for name, own in self.shares.items()
        }
        patients = {name: max(own, other.fewest_patients[name]) for name, own in self.fewest_patients.items()}
        return Group(self.names + other.names, shares, patients, self.provisional or other.provisional)

    @property
    def size(self) -> int:
        return max(share.stays.value for share in self.shares.values())

    def is_safe(self, ledger: Ledger) -> bool:
        values = [*(count.value for count in parts(self.shares)), *self.fewest_patients.values()]
        return not any(map(ledger.is_small, values))


@dataclass(frozen=True)
class Point:
    """A group's figure, with the limits within which chance alone would keep it."""

    numerator: int
    denominator: int
    centre: float

    @property
    def proportion(self) -> float:
        return self.numerator / self.denominator

    @property
    def limits(self) -> tuple[float, float]:
        margin = SIGMAS * sqrt(self.centre * (1 - self.centre) / self.denominator)
        return max(0, self.centre - margin), min(1, self.centre + margin)

    @property
    def stands_out(self) -> bool:
        return not self.limits[0] <= self.proportion <= self.limits[1]


@dataclass(frozen=True)
class Line:
    names: tuple[str, ...]
    provisional: bool
    points: dict[str, Point]  # Of the indicators that count any stays here.


def parts(shares: Mapping[str, Share]) -> list[Count]:
    counts = [count for share in shares.values() for count in (share.met, share.unmet)]
    if DOCUMENTED in shares and ANTICOAGULATED in shares:
        counts.append(shares[DOCUMENTED].stays - shares[ANTICOAGULATED].stays)
    return counts


def groups_of(rows: pl.DataFrame, by: str) -> list[Group]:
    """From rows of `qi_proportions`."""
    groups = []
    for (name,), own in rows.sort(by, "indicator").group_by(by, maintain_order=True):
        cells = own.rows_by_key("indicator", named=True, unique=True)
        shares = {indicator: Share.of(cell["numerator"], cell["denominator"]) for indicator, cell in cells.items()}
        patients = {indicator: cell["patients"] for indicator, cell in cells.items()}
        groups.append(Group((name,), shares, patients, own["provisional"].any()))
    return [group for group in groups if group.size]


def periods(rows: pl.DataFrame, ledger: Ledger) -> list[Group]:
    """In the shortest kind of period of which most can stand alone; failing that, in as many groups as can be."""
    most: list[Group] = []
    for single in period_series(rows):
        joined = join_neighbours(single, ledger)
        if len(joined) >= max(2, LEAST_SHARE_UNJOINED * len(single)):
            return joined
        most = max(joined, most, key=len)
    return most


def period_series(rows: pl.DataFrame) -> Iterator[list[Group]]:
    """From short periods to long ones, without the series that are too long to draw."""
    months = rows.filter(period_type="month")
    if months["period"].n_unique() <= MOST_PERIODS:
        yield groups_of(months, "period")
    quarters = groups_of(rows.filter(period_type="quarter"), "period")
    halves = groupby(quarters, lambda quarter: (quarter.names[0][:4], quarter.names[0][-1] in "34"))
    for series in (quarters, [reduce(add, half) for _, half in halves]):
        if len(series) <= MOST_PERIODS:
            yield series
    for period_type in ("year", "window"):
        yield groups_of(rows.filter(period_type=period_type), "period")


def departments(rows: pl.DataFrame, ledger: Ledger) -> list[Group]:
    """From large to small, with the rest as one last group."""
    by_size = sorted(groups_of(rows, "dimension_value"), key=lambda group: -group.size)
    alone = [group for group in by_size if group.is_safe(ledger)][:MOST_DEPARTMENTS]
    rest = [group for group in by_size if group not in alone]
    if not rest:
        return alone
    if ledger.is_small(max(rest[0].fewest_patients.values())):  # Its name alone would point at a few patients.
        rest[0] = replace(rest[0], names=(UNNAMED,))
    return absorb_last([*alone, reduce(add, rest)], ledger)


def shown_groups(groups: list[Group], whole: Mapping[str, Share] | None, ledger: Ledger) -> list[Group]:
    """Those that can be shown, earlier ones first. The whole may hold more, such as undated stays."""
    counts = [parts(group.shares) for group in groups]
    related = [count for own in counts for count in own]
    if groups and whole:
        wholes = parts({name: whole[name] for name in groups[0].shares})
        related += [count - total(column) for count, *column in zip(wholes, *counts, strict=True)]
    if not ledger.protect(related):
        return []
    return [
        group
        for group, own in zip(groups, counts, strict=True)
        if group.is_safe(ledger) and ledger.show(*own) is not None
    ]


def with_limits(groups: list[Group]) -> list[Line]:
    """The centre comes from the groups that are shown, so that it says nothing of the others."""
    whole = reduce(add, groups).shares if groups else {}
    return [
        Line(
            group.names,
            group.provisional,
            {
                name: Point(share.met.value, share.stays.value, whole[name].met.value / whole[name].stays.value)
                for name, share in group.shares.items()
                if share.stays.value
            },
        )
        for group in groups
    ]
