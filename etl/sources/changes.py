"""Which of a source's files are new, changed or gone since they were last loaded."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

import polars as pl

from etl.errors import UserError
from etl.fingerprint import fingerprint
from etl.sources.adapter import Understood
from etl.sources.folders import is_table
from etl.store.warehouse import Connection, insert

LARGEST_HASHED_BYTES = 500_000_000


@dataclass(frozen=True)
class File:
    path: Path
    name: str  # Relative to the input, so that the input can move. For a document, its pseudonym.
    signature: str
    modified_ns: int
    understood: Understood = field(default_factory=Understood, compare=False)


@dataclass(frozen=True)
class Changes:
    role: str
    present: list[File]
    to_read: list[File]
    outdated: list[str]  # Names of the files whose loaded rows no longer stand.

    def __bool__(self) -> bool:
        return bool(self.to_read or self.outdated)


def describe(path: Path, name: str, how_read: str, content: str | None = None) -> File:
    stat = path.stat()
    state = [content] if content else [stat.st_size, stat.st_mtime_ns, last_change(path, stat)]
    return File(path, name, fingerprint(*state, how_read), stat.st_mtime_ns)


def last_change(path: Path, stat: os.stat_result) -> int | str:
    """Shows a copy that kept the old file's size and date. On Windows, st_ctime is the time of creation."""
    if os.name == "nt" and is_table(path) and stat.st_size <= LARGEST_HASHED_BYTES:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return stat.st_ctime_ns


def find_changes(
    con: Connection, source: str, role: str, paths: Mapping[str, Path], how_read: str, contents: Mapping[Path, str]
) -> Changes:
    present = [describe(path, name, how_read, contents.get(path)) for name, path in paths.items()]
    query = "SELECT file, signature FROM state.files WHERE source = ? AND role = ?"
    known = dict(con.execute(query, [source, role]).fetchall())
    to_read = [file for file in present if known.get(file.name) != file.signature]
    unchanged = {file.name for file in present if known.get(file.name) == file.signature}
    return Changes(role, present, to_read, [name for name in known if name not in unchanged])


def remember(con: Connection, source: str, changes: Changes) -> None:
    for file in changes.to_read:
        if file.path.stat().st_mtime_ns != file.modified_ns:
            raise UserError(f"{file.name}: the file changed while it was read. Run again when its export has ended.")
    delete_files(con, "state.files", source, changes.outdated, f"role = '{changes.role}'")
    rows = [
        (
            source,
            changes.role,
            file.name,
            file.signature,
            file.modified_ns,
            json.dumps(asdict(file.understood)) if file.understood.headers else None,
        )
        for file in changes.to_read
    ]
    if rows:
        columns = ["source", "role", "file", "signature", "modified_ns", "understood"]
        insert(con, "state.files", pl.DataFrame(rows, schema=columns, orient="row", infer_schema_length=None))


def understood_files(con: Connection, source: str) -> list[tuple[str, str, Understood]]:
    """The role, name and account of each table file that is loaded."""
    query = "SELECT role, file, understood FROM state.files WHERE source = ? AND understood IS NOT NULL ORDER BY 1, 2"
    return [
        (role, file, Understood(**json.loads(text))) for role, file, text in con.execute(query, [source]).fetchall()
    ]


def delete_files(con: Connection, table: str, source: str, names: list[str], condition: str = "true") -> None:
    if names:
        con.execute(
            f"DELETE FROM {table} WHERE source = ? AND file IN (SELECT unnest(?)) AND {condition}", [source, names]
        )
