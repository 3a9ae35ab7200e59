"""Joining a group that has a small count to its neighbours.

Hiding it would remove just the best and the worst groups, or the tail of a distribution, and so bend the picture.
"""

from collections.abc import Iterable
from typing import Protocol, Self, TypeVar

from jobs.report.disclosure import Ledger


class Joinable(Protocol):
    def __add__(self, other: Self) -> Self: ...

    def is_safe(self, ledger: Ledger) -> bool: ...


Item = TypeVar("Item", bound=Joinable)


def join_neighbours(items: Iterable[Item], ledger: Ledger) -> list[Item]:
    joined: list[Item] = []
    for item in items:
        joined.append(joined.pop() + item if joined and not joined[-1].is_safe(ledger) else item)
    return absorb_last(joined, ledger)


def absorb_last(items: list[Item], ledger: Ledger) -> list[Item]:
    while len(items) > 1 and not items[-1].is_safe(ledger):
        items = [*items[:-2], items[-2] + items[-1]]
    return items
