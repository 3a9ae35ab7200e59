"""Fills in the phrases in wording/LANGUAGE/, for many letters at once.

A phrase is a text, a list of phrases to draw from, or a table of phrases that the fact named under `by` chooses from
(`else` stands for any other value; without it they say nothing). In a text, `{name}` is another phrase or else a
fact, `{a|b}` one of those words, and `{10-99}` a whole number in that range.
"""

import operator
import re
import tomllib
from functools import cache, reduce
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from etl.errors import UserError

WORDING = Path(__file__).with_name("wording")
SLOT = re.compile(r"\{([^{}]+)\}")
RANGE = re.compile(r"(\d+)-(\d+)")


@cache
def load_wording(language: str) -> dict[str, Any]:
    languages = sorted(folder.name for folder in WORDING.iterdir())
    if language not in languages:
        raise UserError(f"There are no made-up letters in {language!r}. Choose from: {', '.join(languages)}.")
    files = [tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted((WORDING / language).glob("*.toml"))]
    return {name: phrase for file in files for name, phrase in file.items()}


@cache
def _words(slot: str) -> pl.Series | None:
    """What a slot can be, where it lists that itself."""
    if bounds := RANGE.fullmatch(slot):
        return pl.Series(range(int(bounds[1]), int(bounds[2]) + 1)).cast(pl.String)
    return pl.Series(slot.split("|")) if "|" in slot else None


class Phrases:
    """Writes phrases about the rows of `facts`."""

    def __init__(self, language: str, facts: pl.DataFrame, rng: np.random.Generator) -> None:
        self.wording = load_wording(language)
        self.facts = facts.cast(pl.String).fill_null("").to_dict()
        self.every_row = np.arange(facts.height)
        self.rng = rng

    def write(self, name: str, rows: np.ndarray | None = None) -> pl.Series:
        """One text for each of `rows`, which may repeat; by default, for each row of the facts."""
        rows = self.every_row if rows is None else rows
        if not len(rows):
            return pl.Series(dtype=pl.String)
        if (words := _words(name)) is not None:
            return words.gather(self.rng.integers(len(words), size=len(rows)))
        if name in self.wording:
            return self._fill(self.wording[name], rows)
        return self.facts[name].gather(rows)

    def _fill(self, phrase: Any, rows: np.ndarray) -> pl.Series:
        if isinstance(phrase, list):
            return self._fill_chosen(phrase, self.rng.integers(len(phrase), size=len(rows), dtype=np.uint16), rows)
        if isinstance(phrase, dict):
            values = self.facts[phrase["by"]].gather(rows)
            choice = np.full(len(rows), len(phrase), dtype=np.uint16)
            for position, value in enumerate(phrase):
                choice[(values == value).to_numpy()] = position
            return self._fill_chosen([*phrase.values(), phrase.get("else", "")], choice, rows)
        pieces = [self.write(piece, rows) if i % 2 else piece for i, piece in enumerate(SLOT.split(phrase)) if piece]
        if not SLOT.search(phrase):
            return pl.Series([phrase]).new_from_index(0, len(rows))
        return reduce(operator.add, [pl.Series([piece]) if isinstance(piece, str) else piece for piece in pieces])

    def _fill_chosen(self, options: list[Any], choice: np.ndarray, rows: np.ndarray) -> pl.Series:
        """Fill each option once, for all the rows that chose it, and put the rows back in their order."""
        order = np.argsort(choice, kind="stable")
        groups = np.split(rows[order], np.bincount(choice).cumsum()[:-1])
        texts = [self._fill(option, group) for option, group in zip(options, groups, strict=False) if len(group)]
        places = np.empty_like(order)
        places[order] = np.arange(len(order))
        return pl.concat(texts, rechunk=True).gather(places)
