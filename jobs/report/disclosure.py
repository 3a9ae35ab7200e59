"""Deciding which counts can be shown, when any sum or difference of them may give a small one away.

A count is a sum of unknowns, so what a reader can work out is linear algebra. One more count may be shown only if,
with all that is shown held fixed, every small count could still be larger at once. Then neither a small count nor
any sum of small counts follows from the page. Readers are taken to know every zero.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

Terms = dict[object, float]  # The weight of each unknown.
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Count:
    value: int = 0
    terms: Terms = field(default_factory=dict)

    @classmethod
    def of(cls, value: int) -> "Count":
        """A new unknown, which so far has nothing to do with any other."""
        return cls(value, {object(): 1})

    def __add__(self, other: "Count") -> "Count":
        return Count(self.value + other.value, added(self.terms, other.terms, 1))

    def __sub__(self, other: "Count") -> "Count":
        return Count(self.value - other.value, added(self.terms, other.terms, -1))

    def __abs__(self) -> "Count":
        return self if self.value >= 0 else Count() - self


def total(counts: Iterable[Count]) -> Count:
    return sum(counts, Count())


def added(terms: Terms, others: Terms, weight: float) -> Terms:
    sums = terms | {unknown: terms.get(unknown, 0) + weight * own for unknown, own in others.items()}
    return {unknown: own for unknown, own in sums.items() if abs(own) > TOLERANCE}


def without(terms: Terms, unknown: object, known: Terms) -> Terms:
    """One step of Gaussian elimination."""
    return added(terms, known, -terms[unknown] / known[unknown]) if unknown in terms else terms


def can_all_grow(counts: list[Terms]) -> bool:
    """By Gordan's theorem they can, unless some weighted mean of them cancels out."""
    if not all(counts):
        return False
    signs = {(unknown, weight > 0) for terms in counts for unknown, weight in terms.items()}
    unknowns = {unknown for unknown, _ in signs}
    if len(signs) == len(unknowns):  # Nothing can cancel. This is the usual case, and spares a slow import.
        return True
    from scipy.optimize import nnls

    weights = np.array([*([terms.get(unknown, 0) for terms in counts] for unknown in unknowns), [1] * len(counts)])
    return nnls(weights, [0] * len(unknowns) + [1])[1] > TOLERANCE**0.5


@dataclass
class Ledger:
    """What a reader knows so far. The counts that matter most should be asked for first."""

    min_count: int
    known: dict[object, Terms] = field(default_factory=dict)  # By the unknown that each one settles.
    secrets: list[Terms] = field(default_factory=list)  # The small counts, in what is still unknown.

    def is_small(self, value: int) -> bool:
        return 0 < abs(value) < self.min_count

    def protect(self, counts: Iterable[Count]) -> bool:
        """Keep the small ones secret from now on. False if it is too late: then show nothing that involves them."""
        return self.admit([abs(count) for count in counts], shown=[])

    def show(self, *counts: Count) -> int | None:
        """The value of the first, if all can be shown; else None, and the reader has learnt nothing."""
        return counts[0].value if self.admit(list(counts), shown=list(counts)) else None

    def admit(self, counts: list[Count], shown: list[Count]) -> bool:
        known = dict(self.known)
        secrets = self.secrets + [reduced(count.terms, known) for count in counts if self.is_small(count.value)]
        for count in [*shown, *(count for count in counts if count.value == 0)]:
            if news := reduced(count.terms, known):
                unknown = next(iter(news))
                known[unknown] = news
                secrets = [without(secret, unknown, news) for secret in secrets]
        if secrets != self.secrets and not can_all_grow(secrets):
            return False
        self.known, self.secrets = known, secrets
        return True


def reduced(terms: Terms, known: dict[object, Terms]) -> Terms:
    for unknown, fact in known.items():
        terms = without(terms, unknown, fact)
    return terms
