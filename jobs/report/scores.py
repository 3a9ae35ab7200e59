"""The distribution of stated scores."""

from dataclasses import dataclass

import polars as pl

from etl.concepts.scores import BOUNDS
from jobs.report.disclosure import Disclosure, join_small

MOST_BOUNDS = 3
HIGHEST_SCORE = 9


@dataclass(frozen=True)
class Bar:
    scores: tuple[str, ...]
    stays: int

    def __add__(self, other: "Bar") -> "Bar":
        return Bar(self.scores + other.scores, self.stays + other.stays)

    @property
    def label(self) -> str:
        return "–".join(dict.fromkeys((self.scores[0], self.scores[-1])))


def shown_scores(rows: pl.DataFrame, disclosure: Disclosure) -> dict[str, int]:
    """The values from 0 to 9, and then the bounds, such as >2. A rare bound counts as its lowest value."""
    stated = dict(rows.select("score", "count").sort("score").iter_rows())
    shown = {score: count for score in stated if not score.isdigit() and (count := disclosure.count(stated[score]))}
    bounds = dict(sorted(sorted(shown.items(), key=lambda bound: -bound[1])[:MOST_BOUNDS]))
    values = [
        Bar(
            (str(value),),
            sum(size for score, size in stated.items() if score not in bounds and BOUNDS[score][0] == value),
        )
        for value in range(HIGHEST_SCORE + 1)
    ]
    bars = join_small(values, lambda bar: not disclosure.is_small(bar.stays))
    return {bar.label: count for bar in bars if (count := disclosure.count(bar.stays)) is not None} | bounds
