"""Protecting patients in a report that is mailed: small counts are hidden, and all others are rounded to five.

Zero is hidden like any small count, or a reader would know that each hidden count is at least one.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import ceil, sqrt
from statistics import NormalDist
from typing import Literal, Protocol, Self, TypeVar

BASE = 5
Z_95 = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Counts:
    """An indicator's exact counts, which never reach the page."""

    met: int = 0
    stays: int = 0
    patients: int = 0  # In a sum this is a lower bound, as a patient may be in both parts.

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.met + other.met, self.stays + other.stays, max(self.patients, other.patients))


@dataclass(frozen=True)
class Share:
    """Counts as they may be shown. What is None is hidden, and `hint` stands in for a hidden numerator."""

    denominator: int | None = None
    numerator: int | None = None
    hint: Literal["hidden", "few", "nearly_all"] = "hidden"

    @property
    def proportion(self) -> float | None:
        return self.numerator / self.denominator if self.numerator is not None and self.denominator else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's, at 95%."""
        if self.proportion is None or not self.denominator:
            return None
        share, spread = self.proportion, Z_95**2 / self.denominator
        margin = sqrt(spread * share * (1 - share) + spread**2 / 4)
        return max(0, (share + spread / 2 - margin) / (1 + spread)), min(
            1, (share + spread / 2 + margin) / (1 + spread)
        )


@dataclass(frozen=True)
class Disclosure:
    min_count: int

    @property
    def is_exact(self) -> bool:
        return self.min_count == 0

    @property
    def least_shown(self) -> int:
        """No count may round down to a small one: with a `min_count` of 11, 12 would read as 10."""
        return max(self.min_count, BASE * ceil(self.min_count / BASE) - BASE // 2)

    def is_small(self, count: int) -> bool:
        return count < self.least_shown

    def count(self, count: int) -> int | None:
        if self.is_small(count):
            return None
        return count if self.is_exact else BASE * round(count / BASE)

    def share(self, counts: Counts) -> Share:
        denominator = self.count(counts.stays)
        if denominator is None or self.is_small(counts.patients):
            return Share()
        if denominator < 2 * self.least_shown:  # Here a hint would leave too few counts to choose from.
            return Share(denominator)
        numerator = self.count(counts.met)
        if numerator is None:
            return Share(denominator, hint="few")
        if self.is_small(min(counts.stays - counts.met, denominator - numerator)):
            return Share(denominator, hint="nearly_all")
        return Share(denominator, numerator)


class Joinable(Protocol):
    def __add__(self, other: Self) -> Self: ...


Part = TypeVar("Part", bound=Joinable)


def join_small(parts: Iterable[Part], can_stand_alone: Callable[[Part], bool]) -> list[Part]:
    """Join each part that has a small count to its neighbour.

    Left as a gap, it would be the total less the other parts. Gaps would also take out just the best and the worst.
    """
    joined: list[Part] = []
    for part in parts:
        joined.append(joined.pop() + part if joined and not can_stand_alone(joined[-1]) else part)
    while len(joined) > 1 and not can_stand_alone(joined[-1]):
        joined[-2:] = [joined[-2] + joined[-1]]
    return joined
