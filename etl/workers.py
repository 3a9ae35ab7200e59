"""A process for each core. Threads would wait for Python's lock, and for each other in Polars' one pool."""

import gc
import os
import pickle
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from queue import SimpleQueue
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, Any, TypeVar

import polars as pl

from etl.errors import UserError, safe_message

Part = TypeVar("Part")
Result = TypeVar("Result")

ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
STOPPED = (
    "A process that read letters was stopped, perhaps for lack of memory. Nothing is lost: run again. "
    "If it happens again, lower memory under [compute] in afqi.toml."
)


def in_processes(cores: int, parts: Iterable[Part], work: Callable[[Part], Result]) -> Iterator[Result]:
    """The results, in order. Each process gets `work` once, and few parts are taken ahead. All three are pickled."""
    idle, running = SimpleQueue[Popen[bytes]](), deque[Future[Result]]()

    def result_of(part: Part) -> Result:
        process = idle.get()
        try:
            return ask(process, part)
        finally:
            idle.put(process)

    with ExitStack() as stack:
        pool = ThreadPoolExecutor(cores)
        stack.callback(pool.shutdown, cancel_futures=True)
        for _ in range(cores):
            idle.put(stack.enter_context(worker(work)))
        for part in parts:
            running.append(pool.submit(result_of, part))
            if len(running) > 2 * cores:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


@contextmanager
def worker(work: Callable[[Part], Result]) -> Iterator[Popen[bytes]]:
    """What a library prints in it is dropped, as it may quote a letter."""
    settings = ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    command = [sys.executable, "-P", "-m", __name__]
    process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=os.environ | settings, pipesize=2**20)
    try:
        with suppress(OSError):  # The first part then finds it stopped.
            send(work, process.stdin)
        yield process
    finally:
        with suppress(OSError), process:
            process.kill()


def ask(process: Popen[bytes], part: object) -> Any:
    assert process.stdout
    try:
        send(part, process.stdin)
        result, problem = pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        raise UserError(STOPPED) from None
    if problem:
        raise UserError(problem)
    return result


def send(message: object, pipe: IO[bytes] | None) -> None:
    assert pipe
    pickler = pickle.Pickler(pipe, protocol=5)
    pickler.dispatch_table = {pl.DataFrame: as_arrow}
    pickler.dump(message)
    pipe.flush()


def as_arrow(frame: pl.DataFrame) -> tuple[type[pl.DataFrame], tuple[object]]:
    """Polars' own pickle copies the text four times."""
    return pl.DataFrame, (frame.to_arrow(),)


def outcome(work: Callable[[Part], Result], part: Part) -> tuple[Result | None, str]:
    """The result, or else the problem. That is put in safe words, as an error's own may quote a letter."""
    try:
        return work(part), ""
    except BaseException as error:  # A panic in Polars is not an Exception.
        if isinstance(error, SystemExit | KeyboardInterrupt):
            raise
        return None, safe_message(error)


def serve() -> None:
    """Ends at once with the run that started it, also a killed one: the next run may then hold the workspace."""
    gc.set_threshold(100_000)
    requests, answers, busy = private(0, "rb"), private(1, "wb"), ThreadPoolExecutor(1)

    def answer(part: object) -> None:
        try:
            send(outcome(work, part), answers)
        except BaseException:  # Or the run would wait for ever.
            os._exit(1)

    try:
        work = pickle.load(requests)
        while True:
            busy.submit(answer, pickle.load(requests))
    finally:
        os._exit(0)


def private(standard: int, mode: str) -> IO[bytes]:
    """Takes a standard stream out of the libraries' reach."""
    own = os.fdopen(os.dup(standard), mode)
    os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    return own


if __name__ == "__main__":
    serve()
