"""Where batch functions run."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from etl.settings import Compute

Result = TypeVar("Result")

BATCHES_AT_ONCE = 2  # One batch's file reading and writing overlaps with the next one's work.


def map_parts(
    compute: Compute,
    parts: Sequence[str],
    arguments: Callable[[str], tuple[Any, ...]],
    function: Callable[..., Result],
    save: Callable[[str, Result], None],
) -> Iterator[str]:
    """Call `function(*arguments(part))` for each part and save the result at once. Yields each part that is done."""

    def work(part: str) -> str:
        save(part, function(*arguments(part)))
        return part

    pool = ThreadPoolExecutor(BATCHES_AT_ONCE)
    try:
        yield from pool.map(work, parts)
    finally:
        pool.shutdown(cancel_futures=True)
