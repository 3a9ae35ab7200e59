"""The page of highlighted notes. The template escapes all that it is given."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from models.explain.checks import TOP
from models.explain.methods import TITLES
from models.explain.words import Explanation

FAINTEST = 0.08  # Of the strongest weight. Below it a highlight is only noise.


@dataclass(frozen=True)
class Check:
    title: str
    figures: pl.DataFrame  # The first column names a method.

    @property
    def header(self) -> list[str]:
        return [name.replace("_", " ").capitalize() for name in self.figures.columns]

    @property
    def rows(self) -> list[list[str]]:
        return [[TITLES.get(method, "Five random words"), *map(shown, rest)] for method, *rest in self.figures.rows()]


def shown(cell: str | float | None) -> str:
    return f"{cell:.2f}" if isinstance(cell, float) else cell or "-"


def pieces(explanation: Explanation) -> Iterator[tuple[str, float]]:
    """The whole text in order, each piece with its strength from -1 to 1."""
    text, done = explanation.note.text, 0
    scaled = explanation.words().select("start", "end", strength=pl.col("weight") / pl.col("weight").abs().max())
    for start, end, strength in scaled.filter(pl.col("strength").abs() >= FAINTEST).iter_rows():
        yield text[done:start], 0
        yield text[start:end], strength
        done = end
    yield text[done:], 0


def page(name: str, notes: pl.DataFrame, explained: Mapping[str, Sequence[Explanation]], checks: list[Check]) -> str:
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined)
    return templates.get_template("page.html").render(
        name=name,
        notes=notes.rows(named=True),
        explained=explained,
        checks=checks,
        titles=TITLES,
        pieces=pieces,
        top=TOP,
    )
