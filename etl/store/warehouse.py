"""The DuckDB file that holds the loaded rows and the mart."""

import re
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import duckdb
import polars as pl

import sql
from etl.budget import Budget
from etl.concepts.library import shipped_library
from etl.concepts.tables import drug_table
from etl.errors import UserError, WorkspaceBusy
from etl.files import replacing
from etl.settings import Compute
from etl.store.migration import migrate
from etl.workspace import Workspace

Connection = duckdb.DuckDBPyConnection
Result = TypeVar("Result")

FORMAT_VERSION = 2
OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
LAST_RUN = "SELECT max(run_id) FROM state.runs WHERE status = 'done'"
LISTS = ("labs", "lab_units")


def connect(path: Path | str = ":memory:", compute: Compute | None = None) -> Connection:
    """Without the downloads of extensions that DuckDB makes by default."""
    budget = Budget.of(compute or Compute())
    limits: dict[str, Any] = {"memory_limit": f"{budget.duckdb_bytes}B", "threads": budget.cores}
    con = duckdb.connect(path, config=OFFLINE | limits | {"enable_external_file_cache": False})
    con.execute("SET enable_progress_bar = false")
    return con


@contextmanager
def open_warehouse(workspace: Workspace, compute: Compute | None = None) -> Iterator[Connection]:
    """For a job that holds the workspace's lock. The lists of `sql/lists` are there as `list_NAME`."""
    path = workspace.warehouse
    if not path.exists():
        create(path)
    try:
        with connect_to_existing(path, compute) as con:
            bring_to_our_format(con, workspace)
            con.execute("SET search_path = 'main,mart'")
            add_lists(con)
            yield con
    except (duckdb.IOException, duckdb.FatalException) as error:
        if re.search(rf"(?is)corrupt|could not read .*{path.name}", str(error)):
            raise damaged(path) from None
        raise


def create(path: Path) -> None:
    log_of(path).unlink(missing_ok=True)
    with replacing(path) as draft, connect(draft) as con:
        con.execute(f"BEGIN; {sql.query('schema')}")
        set_meta(con, "format_version", str(FORMAT_VERSION))
        con.commit()


def log_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")


def connect_to_existing(path: Path, compute: Compute | None) -> Connection:
    try:
        return connect(path, compute)
    except duckdb.Error as error:
        cause = str(error).lower()
        if any(sign in cause for sign in ("lock", "another process", "already open", "different configuration")) and (
            "checksum" not in cause
        ):
            raise WorkspaceBusy(
                f"{path}: another program has this file open. Close it there: BI tools should read published/."
            ) from None
        if "permission denied" in cause or "no space" in cause:
            raise UserError(f"{path}: this file cannot be written. Check its owner, and the free space.") from None
        raise damaged(path) from None


def damaged(path: Path) -> UserError:
    return UserError(
        f"{path}: the warehouse is damaged. Restore it from a backup, or move it away and run again to rebuild it "
        "from the sources. Reviews, models and published tables are kept either way."
    )


def bring_to_our_format(con: Connection, workspace: Workspace) -> None:
    path = workspace.warehouse
    try:
        version = int(get_meta(con, "format_version") or "")
    except (duckdb.CatalogException, ValueError):
        raise damaged(path) from None
    if version > FORMAT_VERSION:
        raise UserError(
            f"{path}: a newer afqi wrote this (format {version}; this one knows {FORMAT_VERSION}). Upgrade afqi."
        )
    if version < FORMAT_VERSION:
        with transaction(con):
            migrate(con, workspace)
            set_meta(con, "format_version", str(FORMAT_VERSION))


def add_lists(con: Connection) -> None:
    con.register("list_drugs", drug_table(shipped_library()).to_arrow())
    for name in LISTS:
        con.register(f"list_{name}", sql.read_list(name).to_arrow())


def get_meta(con: Connection, key: str) -> str | None:
    return scalar(con, "SELECT max(value) FROM state.meta WHERE key = ?", key)


def set_meta(con: Connection, key: str, value: str) -> None:
    con.execute("INSERT OR REPLACE INTO state.meta VALUES (?, ?)", [key, value])


def scalar(con: Connection, query: str, *parameters: object) -> Any:
    return con.execute(query, list(parameters)).fetchall()[0][0]


def set_variables(con: Connection, **values: object) -> None:
    """The SQL files read these with getvariable, so no value is ever pasted into a query."""
    for name, value in values.items():
        con.execute(f"SET VARIABLE {name} = ?", [value])


def insert(con: Connection, table: str, rows: pl.DataFrame) -> None:
    with registered(con, "new_rows", rows):
        con.execute(f"INSERT INTO {table} BY NAME SELECT * FROM new_rows")


@contextmanager
def registered(con: Connection, name: str, rows: pl.DataFrame) -> Iterator[None]:
    con.register(name, rows.to_arrow())
    yield
    con.unregister(name)


@contextmanager
def transaction(con: Connection, keep: bool = True) -> Iterator[None]:
    con.begin()
    try:
        yield
    except BaseException:
        with suppress(duckdb.Error):  # After a full disk, the connection has already rolled back.
            con.rollback()
        raise
    con.commit() if keep else con.rollback()


def quoted(path: Path) -> str:
    """For ATTACH and COPY, which take no parameters."""
    return "'{}'".format(str(path).replace("'", "''"))


def rewrite(workspace: Workspace, compute: Compute) -> None:
    """Copy the warehouse to a new file. Deleted rows linger in the old one's free blocks."""
    with replacing(workspace.warehouse) as draft, connect(compute=compute) as con:
        con.execute(f"ATTACH {quoted(workspace.warehouse)} AS old; ATTACH {quoted(draft)} AS new")
        con.execute("COPY FROM DATABASE old TO new; CHECKPOINT old; DETACH old; DETACH new")


@contextmanager
def beside(con: Connection, work: Callable[[], Result]) -> Iterator[Future[Result]]:
    """`work` has the connection, in a thread, until the block ends."""
    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(work)
        try:
            yield done
            done.result()
        except BaseException:
            con.interrupt()  # Or the message would wait for the largest table.
            raise
