"""The mart as Parquet files and one DuckDB file, each replaced atomically."""

import shutil
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path

import duckdb

from etl.errors import NeedsAttention, safe_message
from etl.files import UNFINISHED, replacing
from etl.settings import Publish
from etl.store.warehouse import Connection, log_of, quoted, transaction

DATABASE = "afqi.duckdb"
KEPT = "The results are kept, and the next run publishes them."
FILE_MODES = {"owner": 0o600, "group": 0o640, "everyone": 0o644}
FOLDER_MODES = {"owner": 0o700, "group": 0o750, "everyone": 0o755}


def all_present(settings: Publish, tables: Collection[str]) -> bool:
    return all((settings.folder / name).exists() for name in (DATABASE, *(f"{table}.parquet" for table in tables)))


def publish_files(con: Connection, settings: Publish, tables: Collection[str], keep_others: bool) -> None:
    """All is written before anything is replaced, so a full disk leaves last night whole."""
    folder = settings.folder
    try:
        prepare_folder(settings)
        with ExitStack() as replacements:  # Unwinds in reverse: the database, likeliest to be held open, goes first.
            drafts = {table: replacements.enter_context(replacing(folder / f"{table}.parquet")) for table in tables}
            database = replacements.enter_context(replacing(folder / DATABASE))
            for table, draft in drafts.items():
                con.table(f"mart.{table}").to_parquet(str(draft))
            if keep_others:
                shutil.copyfile(folder / DATABASE, database)
            write_database(con, database, tables)
            for draft in (database, *drafts.values()):
                draft.chmod(FILE_MODES[settings.readable_by])
            log_of(folder / DATABASE).unlink(missing_ok=True)  # A BI tool's log belongs to the old file.
    except PermissionError as error:
        raise NeedsAttention(
            f"{error.filename2 or error.filename or folder}: publishing was refused ({error.strerror}). If a BI tool "
            "holds the file open, close it there.\n" + KEPT
        ) from None
    except (OSError, duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
        raise NeedsAttention(f"{folder}: publishing failed. {safe_message(error)}\n{KEPT}") from None


def prepare_folder(settings: Publish) -> None:
    """A folder that was there keeps its rights, unless they shut out those who are to read it."""
    wanted = FOLDER_MODES[settings.readable_by]
    settings.folder.mkdir(mode=wanted, parents=True, exist_ok=True)
    mode = settings.folder.stat().st_mode
    if mode & wanted != wanted:
        settings.folder.chmod(mode | wanted)
    for draft in settings.folder.glob(f".*{UNFINISHED}*"):
        draft.unlink()


def write_database(con: Connection, path: Path, tables: Collection[str]) -> None:
    # The oldest storage format, which BI drivers built on DuckDB 1.x can open.
    con.execute(f"ATTACH {quoted(path)} AS published (STORAGE_VERSION 'v1.0.0')")
    try:
        with transaction(con):
            con.execute("CREATE SCHEMA IF NOT EXISTS published.mart")
            for table in tables:
                con.execute(f"CREATE OR REPLACE TABLE published.main.{table} AS FROM warehouse.mart.{table}")
                # So that a query written for the warehouse runs here too.
                con.execute(f"CREATE OR REPLACE VIEW published.mart.{table} AS FROM main.{table}")
        con.execute("CHECKPOINT published")
    finally:
        con.execute("DETACH published")
