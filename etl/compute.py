"""Where the work on each part of the letters runs: on this machine, or on a Ray cluster."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from etl.budget import Budget
from etl.errors import UserError, require_extra
from etl.fingerprint import code_fingerprint
from etl.progress import track
from etl.settings import Compute
from etl.workers import in_processes, outcome

WORKER_CODE = ("etl/**/*.py", "models/**/*.py")
PARTS_WORTH_PROCESSES = 5  # Each takes over a second to start.

Part = TypeVar("Part")  # What names some letters; never the letters themselves.
Work = Callable[[Part], None]  # Reads a part from the workspace and saves its result there, so it can be repeated.


def for_each_part(
    compute: Compute, home: Path, parts: Sequence[Part], work: Work[Part], label: str, can_be_pickled: bool = False
) -> None:
    cores = Budget.of(compute).cores
    if compute.ray_address and parts:
        done = on_cluster(compute.ray_address, home, parts, work)
    elif can_be_pickled and cores > 1 and len(parts) >= PARTS_WORTH_PROCESSES:
        done = in_processes(min(cores, len(parts)), parts, work)
    else:
        done = in_threads(cores, parts, work)
    for _ in track(done, label, len(parts)):
        pass


def in_threads(cores: int, parts: Sequence[Part], work: Work[Part]) -> Iterator[None]:
    pool = ThreadPoolExecutor(cores)
    try:
        yield from pool.map(work, parts)
    finally:
        pool.shutdown(cancel_futures=True)


def on_cluster(address: str, home: Path, parts: Sequence[Part], work: Work[Part]) -> Iterator[None]:
    """Only names and hashes pass through Ray, so no letter reaches its object store, spill files or logs."""
    require_extra("ray", "ray")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    import ray

    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError):
        raise UserError(
            f"No Ray cluster answers at {address}. Start it, or remove ray_address from afqi.toml."
        ) from None
    try:
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        ray.data.DataContext.get_current().enable_progress_bars = False
        names = ray.data.from_items([{"at": at} for at in range(len(parts))], override_num_blocks=len(parts))
        given = {"work": lambda at: work(parts[at]), "home": home, "code": code_fingerprint(*WORKER_CODE)}
        for row in names.map(on_worker, fn_kwargs=given).iter_rows():
            if row["problem"]:
                raise UserError(f"On the Ray cluster: {row['problem']}")
            yield
    finally:
        ray.shutdown()


def on_worker(row: dict[str, Any], work: Work[int], home: Path, code: str) -> dict[str, str]:
    """A failure is returned, as Ray would log one that is raised."""
    if code != code_fingerprint(*WORKER_CODE):
        return {"problem": "a node has another version of afqi. Install the same one on every node."}
    if not home.is_dir():
        return {"problem": f"a node cannot see {home}. Put the workspace on storage that all nodes share, at one path."}
    return {"problem": outcome(work, row["at"])[1]}
