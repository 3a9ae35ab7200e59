"""A file that its export has not finished. Cut inside an unquoted last cell, it is still a valid table."""

import os
import signal
import sys
import time
from pathlib import Path

import polars as pl

from etl.errors import UserError
from etl.store.letters import stored_texts
from etl.store.warehouse import Connection
from etl.workspace import Workspace

FRESH_SECONDS = 5
WATCH_SECONDS = 0.25


def refuse_unfinished(path: Path) -> None:
    if is_open_for_writing(path) or is_growing(path):
        raise UserError(f"{path}: the file is still being written. Run again when its export has ended.")


def is_open_for_writing(path: Path) -> bool:
    """Linux refuses a lease on such a file. Windows mostly refuses to open it."""
    if sys.platform != "linux":
        return False
    import fcntl

    try:
        with path.open("rb") as file:
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # The usual signal for a broken lease would end us.
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except BlockingIOError:
        return not is_on_a_share(path)
    except OSError:  # Another account's file, or a file system without leases.
        pass
    return False


def is_on_a_share(path: Path) -> bool:
    """NFS and SMB also refuse a lease that the server has not delegated, with nobody writing."""
    device = path.stat().st_dev
    mounts = (line.split() for line in Path("/proc/self/mountinfo").read_text(errors="replace").splitlines())
    return any(
        mount[2] == f"{os.major(device)}:{os.minor(device)}"
        and mount[mount.index("-") + 1].startswith(("nfs", "cifs", "smb"))
        for mount in mounts
    )


def ends_inside_a_row(path: Path) -> bool:
    if path.suffix.lower() not in (".csv", ".tsv", ".txt"):
        return False
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 2))
        return not file.read().rstrip(b"\0").endswith((b"\n", b"\r", b'"'))


def is_growing(path: Path) -> bool:
    """Only a fresh file that ends inside a row is watched, so that others are not held up."""
    before = path.stat()
    if time.time() - before.st_mtime > FRESH_SECONDS or not ends_inside_a_row(path):
        return False
    time.sleep(WATCH_SECONDS)
    return path.stat().st_size != before.st_size


def refuse_stump(con: Connection, workspace: Workspace, path: Path, rows: pl.DataFrame) -> None:
    """An export that died leaves no writer, but its last letter is the mere beginning of one that we have."""
    if rows.is_empty() or not ends_inside_a_row(path):
        return
    last = rows.row(-1, named=True)
    query = (
        "SELECT text_hash FROM loaded.letters WHERE source = getvariable('source') AND text_hash <> ? "
        "AND (note_id = ? OR (NOT has_own_id AND file = ? AND row_number = ?))"
    )
    earlier = con.sql(query, params=[last[name] for name in ("text_hash", "note_id", "file", "row_number")]).pl()
    texts = stored_texts(workspace, [last["text_hash"], *earlier["text_hash"]]) if earlier.height else {}
    stump = texts.pop(last["text_hash"], "")
    if any(text.startswith(stump) for text in texts.values()):
        raise UserError(
            f"{path}, row {last['row_number']}: the file ends in the middle of a letter that came whole before, so it "
            "is cut off. Export it again. If the shorter letter is meant, end the file with a line break."
        )
