"""Patterns for the words around a term. All terms share one pattern a side, in which each has its own number."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import polars as pl

from etl.text.folding import across_lines, any_of, cut
from etl.text.matching.surroundings import LABEL, SURROUNDINGS, Surroundings
from etl.text.rule_file import Term, Unless

ROWS_AT_ONCE = 2**17  # Fewer pay too often for each call, and more for fresh memory.
FENCE = "\x1f"  # Parts the surroundings from the term's number.
GAP = across_lines("[ -]*")
WORD_STARTS, WORD_ENDS = r"(?-u:\b{start-half})", r"(?-u:\b{end-half})"

Patterns = Sequence[tuple[list[int], list[str]]]  # Terms by their number, and the patterns that they share.

start, end = pl.col("start"), pl.col("end")


class Guard(NamedTuple):
    applies: np.ndarray  # For each term.
    options: list[tuple[list[int], str]]  # As Patterns, joined.
    before: bool

    @classmethod
    def of(cls, guards: Patterns, terms: int, before: bool) -> "Guard":
        sharing = defaultdict[str, list[int]](list)
        for numbers, patterns in guards:
            if patterns:
                sharing[across_lines(any_of(patterns))] += numbers
        applies = np.isin(np.arange(terms), list(chain(*sharing.values())))
        return cls(applies, [(numbers, pattern) for pattern, numbers in sharing.items()], before)

    def pattern(self, terms: set[int]) -> str:
        """For these terms only, since compiling takes longer than searching a small batch."""
        options = (
            (any_of(map(label, wanted)), pattern)
            for numbers, pattern in self.options
            if (wanted := sorted(terms.intersection(numbers)))
        )
        if self.before:
            return rf"(?s){WORD_STARTS}{any_of(f'{pattern}{GAP}{at}' for at, pattern in options)}$"
        return rf"(?s)^{any_of(f'{at}{GAP}{pattern}' for at, pattern in options)}{WORD_ENDS}"

    def fitting(self, rows: np.ndarray, terms: np.ndarray, matches: np.ndarray, around: Surroundings) -> np.ndarray:
        """Those of the rows where the surroundings of the match fit a pattern of the term."""
        if not rows.size:
            return rows
        # One term after the other is four times as fast: the regex engine keeps only so many of its states.
        rows = rows.take(np.argsort(terms.take(rows).astype(np.uint16), kind="stable"))
        terms, matches = terms.take(rows), matches.take(rows)
        pattern = self.pattern(set(np.flatnonzero(np.bincount(terms)).tolist()))
        labels = np.array([label(at) for at in range(self.applies.size)], LABEL)
        side = around.before if self.before else around.after
        parts = (slice(at, at + ROWS_AT_ONCE) for at in range(0, rows.size, ROWS_AT_ONCE))
        # `contains` takes twice as long to compile.
        found = pl.concat(side(matches[part], labels.take(terms[part])).str.find(pattern) for part in parts)
        return rows.compress(found.is_not_null().to_numpy())


def label(term: int) -> str:
    return f"{FENCE}{term:04x}{FENCE}"


def demands_of(terms: Sequence[Term]) -> tuple[Guard, Guard]:
    """A term that has such patterns needs one of them, on either side."""
    before = [([at], term.preceded_by) for at, term in enumerate(terms)]
    after = [([at], term.followed_by) for at, term in enumerate(terms)]
    return Guard.of(before, len(terms), before=True), Guard.of(after, len(terms), before=False)


def bars_of(terms: Sequence[Term], unless: Sequence[Unless]) -> tuple[Guard, Guard]:
    before = [([at], term.not_preceded_by) for at, term in enumerate(terms)]
    after = [([at], term.not_followed_by) for at, term in enumerate(terms)]
    for rule in unless:
        if rule.preceded_by or rule.followed_by:
            barred = [at for at, term in enumerate(terms) if term.concept in rule.concepts]
            before.append((barred, rule.preceded_by))
            after.append((barred, rule.followed_by))
    return Guard.of(before, len(terms), before=True), Guard.of(after, len(terms), before=False)


def words_before(lower: pl.Series) -> pl.Expr:
    return cut(lower, pl.max_horizontal("sentence_start", start - SURROUNDINGS), start)


def words_after(lower: pl.Series) -> pl.Expr:
    return cut(lower, end, pl.min_horizontal("sentence_end", end + SURROUNDINGS))


def ending_in(pattern: str) -> str:
    return rf"(?s){WORD_STARTS}{across_lines(pattern)}$"


def opening_with(pattern: str) -> str:
    return rf"(?s)^{across_lines(pattern)}{WORD_ENDS}"
