"""Writing files so that a reader, or a crash, never meets half of one, and so that nobody else can read them."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

UNFINISHED = ".unfinished"
OWNER_ONLY_MASK = 0o077

users_masks: list[int] = []


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `target` if all goes well. A link stays a link."""
    target = target.resolve() if target.is_symlink() else target
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.getpid()}{UNFINISHED}")
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def stamp_of(path: Path) -> str:
    """Tells whether a file is still the one that was written. Empty if there is none."""
    try:
        stat = path.stat()
    except FileNotFoundError:
        return ""
    return f"{stat.st_size} {stat.st_mtime_ns}"


def remove_drafts(folder: Path, of: str = "*") -> None:
    """What a killed process left, with the log and the spill folder that DuckDB keeps beside a draft."""
    for draft in folder.glob(f".{of}.*{UNFINISHED}*"):
        shutil.rmtree(draft) if draft.is_dir() else draft.unlink()


@contextmanager
def private_by_default() -> Iterator[None]:
    """Around a whole command: this also reaches the files that libraries write."""
    users_masks.append(os.umask(OWNER_ONLY_MASK))
    try:
        yield
    finally:
        os.umask(users_masks.pop())


@contextmanager
def for_sharing() -> Iterator[None]:
    """Files and folders that are made for others get the rights that the user's files usually have."""
    ours = os.umask(users_masks[-1]) if users_masks else None
    try:
        yield
    finally:
        if ours is not None:
            os.umask(ours)
