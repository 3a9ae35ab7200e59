"""Work on a stream of notes of any length, in flat memory. A long one gets a process for each core."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import TypeVar

import polars as pl

from etl.budget import Budget
from etl.settings import Compute
from etl.text.reader import SHARD_BYTES, shards
from etl.workers import in_processes

WORTH_PROCESSES = 40_000_000  # Bytes of text. Each takes about a second to start.

Result = TypeVar("Result")


def in_stream(
    batches: Iterable[pl.DataFrame], work: Callable[[pl.DataFrame], Result], compute: Compute
) -> Iterator[Result]:
    """The results, in order, for batches of another size. `work` and its results may be pickled."""
    first, rest = list[pl.DataFrame](), iter(batches)
    for batch in rest:
        first.append(batch)
        if text_bytes(first) >= WORTH_PROCESSES:
            break
    else:
        yield from map(work, [pl.concat(first)] if first else [])
        return
    budget = Budget.of(compute)
    cores = min(budget.cores, pl.thread_pool_size())
    even = in_even_shards(chain(first, rest), cores, min(budget.text_a_core, SHARD_BYTES))
    del first
    yield from in_processes(cores, even, work) if cores > 1 else map(work, even)


def in_even_shards(batches: Iterable[pl.DataFrame], cores: int, most: int) -> Iterator[pl.DataFrame]:
    """Few and large, as each has a fixed cost. Every core gets as much, so that all end together."""
    waiting: list[pl.DataFrame] = []
    for batch in batches:
        if waiting and text_bytes([*waiting, batch]) >= cores * most:
            yield from shards(pl.concat(waiting), cores, most)
            waiting = []
        waiting.append(batch)
    yield from shards(pl.concat(waiting), cores, most)


def text_bytes(batches: list[pl.DataFrame]) -> int:
    return sum(int(batch["text"].str.len_bytes().cast(pl.Int64).sum()) for batch in batches)
