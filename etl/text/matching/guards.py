"""Patterns for the words around a term. All terms share one pattern a side, in which each has its own number."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from etl.text.folding import across_lines, any_of, cut
from etl.text.rule_file import Term, Unless

SURROUNDINGS = 90  # Characters on each side of a term, within its sentence.
FENCE = "\x1f"  # Parts the surroundings from the term's number.

Patterns = Sequence[tuple[list[int], list[str]]]  # Terms by their number, and the patterns that they share.

start, end = pl.col("start"), pl.col("end")


class Guard(NamedTuple):
    applies: np.ndarray  # For each term.
    pattern: str
    before: bool

    def fitting(self, found: pl.DataFrame, lower: pl.Series) -> np.ndarray:
        """The `row` of each `term` whose surroundings fit one of its patterns."""
        if found.is_empty():
            return found["row"].to_numpy()
        # One term after the other is four times as fast: the regex engine keeps only so many of its states.
        found = found[np.argsort(found["term"].cast(pl.UInt16).to_numpy(), kind="stable")]
        number = pl.lit(pl.Series([f"{FENCE}{at}{FENCE}" for at in range(self.applies.size)])).gather("term")
        text = words_before(lower) + number if self.before else number + words_after(lower)
        return found.select(pl.col("row").filter(text.str.contains(self.pattern))).to_series().to_numpy()


def demands_of(terms: Sequence[Term]) -> tuple[Guard, Guard]:
    """A term that has such patterns needs one of them, on either side."""
    before = [([at], term.preceded_by) for at, term in enumerate(terms)]
    after = [([at], term.followed_by) for at, term in enumerate(terms)]
    return preceded(before, len(terms)), followed(after, len(terms))


def bars_of(terms: Sequence[Term], unless: Sequence[Unless]) -> tuple[Guard, Guard]:
    before = [([at], term.not_preceded_by) for at, term in enumerate(terms)]
    after = [([at], term.not_followed_by) for at, term in enumerate(terms)]
    for rule in unless:
        if rule.preceded_by or rule.followed_by:
            barred = [at for at, term in enumerate(terms) if term.concept in rule.concepts]
            before.append((barred, rule.preceded_by))
            after.append((barred, rule.followed_by))
    return preceded(before, len(terms)), followed(after, len(terms))


def words_before(lower: pl.Series) -> pl.Expr:
    return cut(lower, pl.max_horizontal("sentence_start", start - SURROUNDINGS), start)


def words_after(lower: pl.Series) -> pl.Expr:
    return cut(lower, end, pl.min_horizontal("sentence_end", end + SURROUNDINGS))


def ending_in(pattern: str) -> str:
    return rf"(?s)(?-u:\b{{start-half}}){across_lines(pattern)}$"


def opening_with(pattern: str) -> str:
    return rf"(?s)^{across_lines(pattern)}(?-u:\b{{end-half}})"


def preceded(guards: Patterns, terms: int) -> Guard:
    options = (f"{any_of(patterns)}[ -]*{FENCE}{any_of(map(str, ats))}" for ats, patterns in guards if patterns)
    return Guard(guarded(guards, terms), ending_in(any_of(options) + FENCE), before=True)


def followed(guards: Patterns, terms: int) -> Guard:
    options = (f"{any_of(map(str, ats))}{FENCE}[ -]*{any_of(patterns)}" for ats, patterns in guards if patterns)
    return Guard(guarded(guards, terms), opening_with(FENCE + any_of(options)), before=False)


def guarded(guards: Patterns, terms: int) -> np.ndarray:
    numbers = {at for ats, patterns in guards if patterns for at in ats}
    return np.array([at in numbers for at in range(terms)])
