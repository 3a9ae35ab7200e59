"""The mart as Parquet files and one DuckDB file, each replaced atomically."""

import shutil
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import duckdb
import polars as pl

from etl.errors import NeedsAttention, safe_message
from etl.files import for_sharing, remove_drafts, replacing, stamp_of
from etl.publish.catalogue import catalogue
from etl.publish.claim import DATABASE, Claim, files_of, read_claim, write_claim
from etl.publish.database import can_catch_up, write_database
from etl.publish.earlier import remember_target
from etl.publish.owner import Owner, refuse_other_owner
from etl.settings import Publish
from etl.store.history import HISTORY_TABLES
from etl.store.parquet import write_parquet
from etl.store.rebuilds import last_build
from etl.store.warehouse import Connection, beside, log_of
from etl.workspace import Workspace

KEPT = "The results are kept, and the next run publishes them."
FAILURES = (OSError, duckdb.IOException, duckdb.TransactionException, duckdb.FatalException, pl.exceptions.PolarsError)
FILE_MODES = {"owner": 0o600, "group": 0o640, "everyone": 0o644}
FOLDER_MODES = {"owner": 0o700, "group": 0o750, "everyone": 0o755}

Ready = Callable[[Connection], Mapping[str, Path]]  # Writes some tables as Parquet elsewhere, and gives their files.


def publish_files(
    con: Connection, workspace: Workspace, settings: Publish, tables: list[str], version: str, ready: Ready
) -> None:
    """Where the folder has this version of the mart, only the history is written."""
    folder, mode = settings.folder, FILE_MODES[settings.readable_by]
    try:
        claim = checked_claim(con, workspace, folder, tables)
        up_to_date = claim.version == version and all(path.exists() for path in files_of(folder, tables))
        prepare_folder(settings)
        if not folder.is_relative_to(workspace.home.resolve() / Publish().folder):
            remember_target(workspace, "folders", str(folder))
        write_claim(folder, replace(claim, tables=sorted({*claim.tables, *tables}), stamp=""), mode)
        is_ours = claim.stamp == stamp_of(folder / DATABASE) != ""
        keeps_database = up_to_date or (is_ours and {*claim.tables} <= {*tables} and can_catch_up(con, claim.build))
        write_tables(con, folder, HISTORY_TABLES if up_to_date else tables, ready, mode, keeps_database)
        stamp = stamp_of(folder / DATABASE) if is_ours or not keeps_database else ""
        for table in set(claim.tables) - set(tables):  # No longer published: its patients must not linger.
            (folder / f"{table}.parquet").unlink(missing_ok=True)
        write_claim(folder, Claim(claim.owner, sorted(tables), version, last_build(con), stamp), mode)
    except PermissionError as error:
        raise NeedsAttention(
            f"{error.filename2 or error.filename or folder}: publishing was refused ({error.strerror}). If a BI tool "
            "holds the file open, close it there.\n" + KEPT
        ) from None
    except FAILURES as error:
        raise NeedsAttention(f"{folder}: publishing failed. {safe_message(error)}\n{KEPT}") from None


def checked_claim(con: Connection, workspace: Workspace, folder: Path, tables: list[str]) -> Claim:
    """This workspace's claim to the folder, unless that is another's or a table would replace somebody's file."""
    owner, claim, first_run = Owner.of(workspace), read_claim(folder), first_run_in(folder)
    if not folder.is_relative_to(workspace.home.resolve()):
        refuse_other_owner(
            con, owner, claim.owner if claim else None, first_run, str(folder), "delete its runs.parquet"
        )
    if claim is None:  # The first release left none.
        claim = Claim(owner, list(catalogue()["tables"]) if (folder / DATABASE).exists() else [])
    for table in sorted(set(tables) - set(claim.tables)):
        if (folder / f"{table}.parquet").exists():
            raise NeedsAttention(
                f"{folder}: afqi did not write {table}.parquet, so nothing was published. Move that file, or give "
                "afqi a folder of its own, under [publish] in afqi.toml."
            )
    return replace(claim, owner=owner)


def first_run_in(folder: Path) -> datetime | None:
    try:
        return pl.scan_parquet(folder / "runs.parquet", glob=False).select(pl.min("started_at")).collect().item()
    except (FileNotFoundError, pl.exceptions.PolarsError):
        return None


def write_tables(
    con: Connection, folder: Path, tables: Collection[str], ready: Ready, mode: int, keeps_database: bool
) -> None:
    """All is written before anything is replaced, so a full disk leaves last night whole."""
    with ExitStack() as replacements:  # Unwinds in reverse: the database, likeliest to be held open, goes first.
        drafts = {table: replacements.enter_context(replacing(folder / f"{table}.parquet")) for table in tables}
        database = replacements.enter_context(replacing(folder / DATABASE))
        if keeps_database:
            shutil.copyfile(folder / DATABASE, database)
        with con.cursor() as second, beside(con, lambda: write_database(con, database, tables, keeps_database)):
            written = ready(second)
            for table, draft in drafts.items():
                if table in written:
                    shutil.copyfile(written[table], draft)
                else:
                    write_parquet(second, table, draft)
        for draft in (database, *drafts.values()):
            draft.chmod(mode)
        log_of(folder / DATABASE).unlink(missing_ok=True)  # A BI tool's log belongs to the old file.


def prepare_folder(settings: Publish) -> None:
    """A folder that was there keeps its rights, unless they shut out those who are to read it."""
    folder, wanted = settings.folder, FOLDER_MODES[settings.readable_by]
    if not folder.exists():
        with for_sharing():
            folder.mkdir(parents=True)  # With a mode of 0o700, Windows would drop the rights that it inherits.
        folder.chmod(folder.stat().st_mode & ~0o777 | wanted)
    if folder.stat().st_mode & wanted != wanted:
        folder.chmod(folder.stat().st_mode | wanted)
    remove_drafts(folder)
