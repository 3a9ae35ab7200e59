"""Which of a source's files are new, changed or gone since they were last loaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl

from etl.errors import UserError
from etl.fingerprint import code_fingerprint, fingerprint
from etl.settings import Source
from etl.store.warehouse import Connection, insert

LISTS_USED = {"medications": "etl/concepts/nightly/drugs/*.toml", "labs": "sql/lists/lab*.csv"}


@dataclass(frozen=True)
class File:
    path: Path
    name: str  # Relative to the input, so that the input can move.
    signature: str
    modified_ns: int


@dataclass(frozen=True)
class Changes:
    role: str
    present: list[File]
    to_read: list[File]
    outdated: list[str]  # Names of the files whose loaded rows no longer stand.

    def __bool__(self) -> bool:
        return bool(self.to_read or self.outdated)


@cache
def loader_version(role: str) -> str:
    lists = [LISTS_USED[role]] if role in LISTS_USED else []
    return code_fingerprint("etl/sources/*.py", "sql/sources/*.sql", *lists)


def describe(path: Path, root: Path, how_read: object) -> File:
    stat = path.stat()
    name = path.name if path == root else path.relative_to(root).as_posix()
    # The time of the last change of any kind also shows a copy that kept the old file's size and date.
    return File(path, name, fingerprint(stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, how_read), stat.st_mtime_ns)


def find_changes(con: Connection, source: Source, role: str, root: Path, paths: Sequence[Path]) -> Changes:
    how_read = (
        loader_version(role),
        source.language,
        source.columns,
        source.mirror,
        source.day_first,
        source.m_is_female,
        source.encoding,
    )
    present = [describe(path, root, how_read) for path in paths]
    query = "SELECT file, signature FROM state.files WHERE source = ? AND role = ?"
    known = dict(con.execute(query, [source.name, role]).fetchall())
    to_read = [file for file in present if known.get(file.name) != file.signature]
    unchanged = {file.name for file in present if known.get(file.name) == file.signature}
    return Changes(role, present, to_read, [name for name in known if name not in unchanged])


def remember(con: Connection, source: Source, changes: Changes) -> None:
    for file in changes.to_read:
        if file.path.stat().st_mtime_ns != file.modified_ns:
            raise UserError(f"{file.path}: the file changed while it was read. Run again when its export has ended.")
    delete_outdated(con, "state.files", source, changes, f"role = '{changes.role}'")
    rows = [(source.name, changes.role, file.name, file.signature, file.modified_ns) for file in changes.to_read]
    if rows:
        columns = ["source", "role", "file", "signature", "modified_ns"]
        insert(con, "state.files", pl.DataFrame(rows, schema=columns, orient="row"))


def delete_outdated(con: Connection, table: str, source: Source, changes: Changes, condition: str = "true") -> None:
    if changes.outdated:
        query = f"DELETE FROM {table} WHERE source = ? AND file IN (SELECT unnest(?)) AND {condition}"
        con.execute(query, [source.name, changes.outdated])
