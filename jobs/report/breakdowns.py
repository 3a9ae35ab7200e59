"""The leading indicators by period and by department."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import groupby
from math import sqrt
from operator import add

import polars as pl

from jobs.report.disclosure import Counts, Disclosure, join_small
from jobs.report.headlines import counts_of

MOST_PERIODS, MOST_DEPARTMENTS = 36, 12
LEAST_SHARE_UNJOINED = 0.75
SIGMAS = 3
UNNAMED = ""


@dataclass(frozen=True)
class Group:
    """One or more periods or departments, with their exact counts for each indicator."""

    names: tuple[str, ...]
    counts: Mapping[str, Counts]
    provisional: bool

    def __add__(self, other: "Group") -> "Group":
        counts = {name: own + other.counts[name] for name, own in self.counts.items()}
        return Group(self.names + other.names, counts, self.provisional or other.provisional)

    @property
    def size(self) -> int:
        return max(counts.stays for counts in self.counts.values())


@dataclass(frozen=True)
class Point:
    """A group's rounded counts, with the limits within which chance alone would keep their share."""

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
    def signal(self) -> str | None:
        low, high = self.limits
        return "above" if self.proportion > high else "below" if self.proportion < low else None


@dataclass(frozen=True)
class Line:
    names: tuple[str, ...]
    provisional: bool
    points: dict[str, Point]  # Of the indicators that count any stays here.


def can_be_shown(disclosure: Disclosure, group: Group) -> bool:
    return all(disclosure.share(counts).numerator is not None for counts in group.counts.values())


def groups_of(rows: pl.DataFrame, by: str) -> list[Group]:
    """From rows of `qi_proportions`."""
    indicators, groups = rows["indicator"].unique().sort(), []
    for (name,), own in rows.sort(by).group_by(by, maintain_order=True):
        cells = own.rows_by_key("indicator", named=True, unique=True)
        groups.append(
            Group((name,), {each: counts_of(cells.get(each)) for each in indicators}, own["provisional"].any())
        )
    return [group for group in groups if group.size]


def periods(rows: pl.DataFrame, disclosure: Disclosure) -> list[Group]:
    """In the shortest kind of period of which most can stand alone; failing that, in as many groups as can be."""
    most: list[Group] = []
    for single in period_series(rows):
        joined = join_small(single, partial(can_be_shown, disclosure))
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


def departments(rows: pl.DataFrame, disclosure: Disclosure) -> list[Group]:
    """From large to small, with the rest as one last group."""
    stands_alone = partial(can_be_shown, disclosure)
    # Ordered by the rounded sizes, so that the order tells no more than they do.
    by_size = sorted(groups_of(rows, "dimension_value"), key=lambda group: -(disclosure.count(group.size) or 0))
    alone = [group for group in by_size if stands_alone(group)][:MOST_DEPARTMENTS]
    rest = [group for group in by_size if group not in alone]
    if not rest:
        return alone
    if disclosure.is_small(max(counts.patients for counts in rest[0].counts.values())):
        rest[0] = replace(rest[0], names=(UNNAMED,))  # Its name alone would point at a few patients.
    return join_small([*alone, reduce(add, rest)], stands_alone)


def shown_lines(groups: list[Group], disclosure: Disclosure) -> list[Line]:
    """None where fewer than two are left to compare. The centre is the mean of the rounded counts."""
    shown = [group for group in groups if can_be_shown(disclosure, group)]
    if len(shown) < 2:
        return []
    lines = [Line(group.names, group.provisional, {}) for group in shown]
    for name in shown[0].counts:
        shares = [disclosure.share(group.counts[name]) for group in shown]
        met, stays = [share.numerator or 0 for share in shares], [share.denominator or 0 for share in shares]
        for line, numerator, denominator in zip(lines, met, stays, strict=True):
            if denominator:
                line.points[name] = Point(numerator, denominator, sum(met) / sum(stays))
    return lines
