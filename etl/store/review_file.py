"""reviews.sqlite, which no run can make again. Only `forget` and withdrawing a draw remove rows."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import polars as pl

from etl.errors import UserError, WorkspaceBusy
from etl.files import replacing
from etl.workspace import Workspace

FORMAT_VERSION = 2
PATIENCE_SECONDS = 30
NAMING_STAYS = ("decisions", "passages_seen", "openings", "audit_frame", "audit_items")  # Each has all three ids.
FORMAT_1 = """
PRAGMA user_version = 1;
CREATE TABLE revision (revision TEXT NOT NULL);
INSERT INTO revision VALUES ('');

-- A name's last row is in force. One without a hash revokes the token.
CREATE TABLE tokens (id INTEGER PRIMARY KEY, reviewer TEXT NOT NULL, token_hash TEXT, since TEXT NOT NULL);

CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, source TEXT NOT NULL, stay_id TEXT NOT NULL, patient_id TEXT,
    field TEXT NOT NULL, value TEXT NOT NULL, letters_hash TEXT NOT NULL, reviewer TEXT NOT NULL,
    decided_at TEXT NOT NULL
);
CREATE INDEX decisions_by_stay ON decisions (source, stay_id, field);
CREATE TABLE undone (decision INTEGER PRIMARY KEY, undone_by TEXT NOT NULL, undone_at TEXT NOT NULL);

CREATE TABLE draws (draw INTEGER PRIMARY KEY, source TEXT NOT NULL, drawn_by TEXT NOT NULL, drawn_at TEXT NOT NULL);
-- Every stay that could have been drawn, with the first draw that knew of it.
CREATE TABLE audit_frame (
    source TEXT NOT NULL, stay_id TEXT NOT NULL, patient_id TEXT, draw INTEGER NOT NULL, stratum TEXT NOT NULL
);
CREATE TABLE audit_items (
    item INTEGER PRIMARY KEY AUTOINCREMENT, source TEXT NOT NULL, stay_id TEXT NOT NULL, patient_id TEXT,
    draw INTEGER NOT NULL
);
-- An item's last row is in force. `answers` is a JSON object, or NULL where the reviewer could not tell.
CREATE TABLE audit_answers (
    id INTEGER PRIMARY KEY, item INTEGER NOT NULL, answers TEXT, letters_hash TEXT NOT NULL, reviewer TEXT NOT NULL,
    answered_at TEXT NOT NULL
);
"""
TO_FORMAT_2 = (
    # What afqi found when the decision was made.
    "ALTER TABLE decisions ADD COLUMN machine TEXT",
    # What the form held when the reviewer could not tell, as a JSON object.
    "ALTER TABLE audit_answers ADD COLUMN entries TEXT",
    # Keyed hashes of the passages that a reviewer decided on, to show later what changed without keeping any text.
    """CREATE TABLE passages_seen (
        source TEXT NOT NULL, stay_id TEXT NOT NULL, patient_id TEXT, letters_hash TEXT NOT NULL, hashes TEXT NOT NULL,
        PRIMARY KEY (source, stay_id, letters_hash)
    )""",
    """CREATE TABLE openings (
        source TEXT NOT NULL, stay_id TEXT NOT NULL, patient_id TEXT, reviewer TEXT NOT NULL, opened_at TEXT NOT NULL
    )""",
    "CREATE INDEX openings_by_stay ON openings (source, stay_id)",
    "PRAGMA user_version = 2",
)


class AnsweredMeanwhile(UserError):
    def __init__(self) -> None:
        super().__init__("Nothing was saved: this was answered anew while you were reading.")


def read_rows(workspace: Workspace, schema: Mapping[str, Any], query: str, *parameters: object) -> pl.DataFrame:
    """No rows where nobody has reviewed yet: reading never creates the file."""
    if not workspace.reviews.exists():
        return pl.DataFrame(schema=schema)
    with opened(workspace.reviews) as con:
        rows = con.execute(query, parameters).fetchall()
    stored = {name: pl.String if kind == pl.Datetime else kind for name, kind in schema.items()}
    times = [name for name, kind in schema.items() if kind == pl.Datetime]
    return pl.DataFrame(rows, schema=stored, orient="row").with_columns(pl.col(times).str.to_datetime("%F %T"))


@contextmanager
def writing(workspace: Workspace, changes_results: bool = True) -> Iterator[sqlite3.Connection]:
    """One transaction, which is on disk when the block ends."""
    if not workspace.reviews.exists():
        create(workspace)
    with opened(workspace.reviews) as con, con:
        con.execute("BEGIN IMMEDIATE")
        yield con
        if changes_results and con.total_changes:
            con.execute("UPDATE revision SET revision = ?", [uuid4().hex])


def create(workspace: Workspace) -> None:
    from filelock import FileLock

    workspace.create()
    with FileLock(workspace.home / "reviews.lock"):
        if not workspace.reviews.exists():
            with replacing(workspace.reviews) as draft, closing(sqlite3.connect(draft)) as con:
                con.executescript(f"BEGIN; {FORMAT_1} COMMIT;")


@contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=PATIENCE_SECONDS, isolation_level=None)) as con:
            version = format_of(con)
            if version < 1:
                raise damaged(path)
            if version > FORMAT_VERSION:
                raise UserError(
                    f"{path}: a newer afqi wrote this (format {version}; this one knows {FORMAT_VERSION}). "
                    "Upgrade afqi."
                )
            if version < FORMAT_VERSION:
                migrate(con)
            yield con
    except sqlite3.DatabaseError as error:
        cause = getattr(error, "sqlite_errorname", "")
        if cause.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            raise WorkspaceBusy(f"{path}: another program holds this file. Close it there, and try again.") from None
        if cause.startswith(("SQLITE_FULL", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_IOERR", "SQLITE_PERM")):
            raise UserError(f"{path}: this file cannot be used. Check its owner, and the free space.") from None
        raise damaged(path) from None


def format_of(con: sqlite3.Connection) -> int:
    return con.execute("PRAGMA user_version").fetchone()[0]


def migrate(con: sqlite3.Connection) -> None:
    with con:
        con.execute("BEGIN IMMEDIATE")
        if format_of(con) == 1:  # Another program may have been first.
            for statement in TO_FORMAT_2:
                con.execute(statement)


def damaged(path: Path) -> UserError:
    return UserError(
        f"{path}: the file of reviewers' decisions is damaged, and afqi has left it as it is. Restore it from a "
        "backup. To go on without any decision, audit or token, move it away."
    )
