"""The charts, as SVG to put in the page. They draw no names of users' own, and only figures that may be shown."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import ceil, nan
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from jobs.report.breakdowns import Line
from jobs.report.words import Words

INK, MUTED, GRID, BLUE, PALE, BAND = "#1c2733", "#5b6875", "#e3e8ed", "#17608f", "#7fa8c4", "#dbe8f2"
GOOD, BAD = "#15703a", "#c2410c"
STYLE: Any = {
    "svg.fonttype": "none",  # The browser sets the text, which keeps it sharp and the file small.
    "svg.hashsalt": "afqi",
    "text.usetex": False,
    "font.size": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.edgecolor": MUTED,
    "axes.axisbelow": True,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "ytick.left": False,
    "grid.color": GRID,
}
MOST_LABELS = 6
# The shape says it too, for print in black and white.
MARKS = {None: ("o", 4.5, BLUE), "above": ("^", 7.5, GOOD), "below": ("v", 7.5, BAD)}


@contextmanager
def drawing(svg: io.StringIO, left: float, bottom: float) -> Iterator[Axes]:
    """With fixed margins, since a layout engine would draw everything twice."""
    with rc_context(STYLE):
        figure = Figure(figsize=(4.9, 2.7))
        yield figure.add_axes((left, bottom, 0.98 - left, 0.96 - bottom))
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))


def inline(svg: io.StringIO) -> str:
    return "<svg" + svg.getvalue().partition("<svg")[2]


def trend_chart(trend: Sequence[Line], indicator: str, words: Words) -> str:
    """A p-chart."""
    points = {place: line.points[indicator] for place, line in enumerate(trend) if indicator in line.points}
    low, high = zip(*(points[at].limits if at in points else (nan, nan) for at in range(len(trend))), strict=True)
    edges = [place + side for place in range(len(trend)) for side in (-0.5, 0.5)]
    shares = [point.proportion for point in points.values()]
    labelled = range(len(trend) - 1, -1, -ceil(len(trend) / MOST_LABELS))
    with drawing(svg := io.StringIO(), left=0.1, bottom=0.18) as axes:
        axes.fill_between(edges, twice(low), twice(high), color=BAND, linewidth=0)
        axes.axhline(next(iter(points.values())).centre, color=MUTED, linewidth=0.8, linestyle=(0, (4, 3)))
        axes.plot(list(points), shares, color=BLUE, linewidth=1.3)
        for place, point in points.items():
            marker, size, colour = MARKS[point.signal]
            fill = "white" if trend[place].provisional else colour
            axes.plot(place, point.proportion, marker, markersize=size, color=colour, mfc=fill, clip_on=False)
        axes.set(xlim=(edges[0], edges[-1]), ylim=(0, 1))
        axes.set_xticks(labelled, [axis_label(trend[place].names, words) for place in labelled])
        axes.set_yticks([0, 0.25, 0.5, 0.75, 1], ["0%", "25%", "50%", "75%", "100%"])
        axes.grid(axis="y")
    return inline(svg)


def twice(values: Sequence[float]) -> list[float]:
    return [value for value in values for _ in range(2)]


def axis_label(names: tuple[str, ...], words: Words) -> str:
    """Months or quarters above their years, such as Q1–Q2 above 2021."""
    first, last = (words.period(name).split(" ") for name in (names[0], names[-1]))
    return "\n".join("–".join(dict.fromkeys(ends)) for ends in zip(first, last, strict=True))


def score_chart(scores: Mapping[str, int], words: Words) -> str:
    heights = list(scores.values())
    size = min(9.5, 38 / len(words.number(max(heights))))  # The longest number must fit its bar.
    with drawing(svg := io.StringIO(), left=0.02, bottom=0.11) as axes:
        axes.bar(range(len(scores)), heights, color=[PALE if set(score) & set("<>-") else BLUE for score in scores])
        for place, count in enumerate(scores.values()):
            top = count + 0.02 * max(heights)
            axes.text(place, top, words.number(count), ha="center", va="bottom", color=INK, size=size)
        axes.set(xlim=(-0.6, len(scores) - 0.4), ylim=(0, 1.1 * max(heights)), yticks=[])
        axes.set_xticks(range(len(scores)), list(scores))
    return inline(svg)
