"""A process for each core. Threads would wait for Python's lock, and for each other in Polars' one pool."""

import gc
import os
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from queue import SimpleQueue
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, TypeVar

from etl.errors import UserError, safe_message

Part = TypeVar("Part")

STOPPED = (
    "A process that read letters was stopped, perhaps for lack of memory. Nothing was changed, and what was read is "
    "kept: run again. If it happens again, lower memory under [compute] in afqi.toml."
)


def in_processes(cores: int, parts: Sequence[Part], work: Callable[[Part], None]) -> Iterator[None]:
    """Yields as each part is done. `work` and the parts are pickled."""
    count, idle = min(cores, len(parts)), SimpleQueue[Popen[bytes]]()

    def have_done(part: Part) -> None:
        process = idle.get()
        try:
            ask(process, work, part)
        finally:
            idle.put(process)

    with ExitStack() as stack:
        pool = ThreadPoolExecutor(count)
        stack.callback(pool.shutdown, cancel_futures=True)
        for _ in range(count):
            idle.put(stack.enter_context(worker(threads=cores // count)))
        yield from pool.map(have_done, parts)


@contextmanager
def worker(threads: int) -> Iterator[Popen[bytes]]:
    """What a library prints in it is dropped, as it may quote a letter."""
    settings = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)), "POLARS_MAX_THREADS": str(threads)}
    command = [sys.executable, "-P", "-m", __name__]
    process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=os.environ | settings)
    try:
        yield process
    finally:
        with suppress(OSError), process:
            process.kill()


def ask(process: Popen[bytes], work: Callable[[Part], None], part: Part) -> None:
    assert process.stdin and process.stdout
    try:
        pickle.dump((work, part), process.stdin)
        process.stdin.flush()
        problem = pickle.load(process.stdout)
    except (OSError, EOFError):
        raise UserError(STOPPED) from None
    if problem:
        raise UserError(problem)


def problem_with(work: Callable[[Part], None], part: Part) -> str:
    """Does the work. A failure is returned in safe words rather than raised, as its message may quote a letter."""
    try:
        work(part)
    except BaseException as error:  # A panic in Polars is not an Exception.
        if isinstance(error, SystemExit | KeyboardInterrupt):
            raise
        return safe_message(error)
    return ""


def serve() -> None:
    """Ends at once with the run that started it, also a killed one: the next run may then hold the workspace."""
    gc.set_threshold(100_000)
    requests, answers, busy = private(0, "rb"), private(1, "wb"), ThreadPoolExecutor(1)

    def answer(work: Callable[[Part], None], part: Part) -> None:
        pickle.dump(problem_with(work, part), answers)
        answers.flush()

    try:
        while True:
            busy.submit(answer, *pickle.load(requests))
    finally:
        os._exit(0)


def private(standard: int, mode: str) -> IO[bytes]:
    """Takes a standard stream out of the libraries' reach."""
    own = os.fdopen(os.dup(standard), mode)
    os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    return own


if __name__ == "__main__":
    serve()
