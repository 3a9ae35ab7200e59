"""The distribution of stated scores. Its bars add up to the case-mix indicators, in three bands."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from jobs.report.disclosure import Count, Ledger, total
from jobs.report.joining import join_neighbours
from jobs.report.shares import Share

MOST_BOUNDS = 3


@dataclass(frozen=True)
class Bar:
    scores: tuple[str, ...]
    count: Count

    def __add__(self, other: "Bar") -> "Bar":
        return Bar(self.scores + other.scores, self.count + other.count)

    def is_safe(self, ledger: Ledger) -> bool:
        return not ledger.is_small(self.count.value)

    @property
    def label(self) -> str:
        return "–".join(dict.fromkeys((self.scores[0], self.scores[-1])))


def shown_scores(rows: pl.DataFrame, shares: Mapping[str, Share], ledger: Ledger) -> dict[str, int | None]:
    """The values from 0 to 9, and then the bounds, such as >2. A rare bound counts as its lowest value."""
    stated = dict(rows.select("score", "count").iter_rows())
    common = [score for score, size in stated.items() if not score.isdigit() and not ledger.is_small(size)]
    bounds = {score: stated[score] for score in sorted(sorted(common, key=lambda score: -stated[score])[:MOST_BOUNDS])}
    exact = [0] * 10
    for score in stated.keys() - bounds.keys():
        exact[lowest(score)] += stated[score]

    two_up, three_up = shares["score_2_or_more"].met, shares["score_above_2"].met
    low = shares["score_2_or_more_of_stated"].unmet
    shown: dict[str, int | None] = {}
    for values, whole in ((range(2), low), (range(2, 3), two_up - three_up), (range(3, 10), three_up)):
        bars = join_neighbours((Bar((str(value),), Count.of(exact[value])) for value in values), ledger)
        bars += [Bar((score,), Count.of(size)) for score, size in bounds.items() if lowest(score) in values]
        counts = [bar.count for bar in bars]
        shown |= dict.fromkeys(bar.label for bar in bars)
        if ledger.protect([*counts, whole - total(counts)]):
            shown |= {bar.label: ledger.show(bar.count) for bar in sorted(bars, key=lambda bar: -bar.count.value)}
    return dict(sorted(shown.items(), key=lambda bar: bar[0] in bounds))


def lowest(score: str) -> int:
    return 0 if score[0] == "<" else int(score[1]) + 1 if score[0] == ">" else int(score[0])
