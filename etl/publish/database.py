"""The published DuckDB file. A copy of last night's takes only the rows of the stays that were rebuilt."""

from collections.abc import Collection
from pathlib import Path

from etl.mart.build import stay_tables
from etl.store.rebuilds import OF_STALE_STAYS, append_runs, find_stale_stays, merge_rows
from etl.store.warehouse import LAST_RUN, Connection, quoted, scalar, transaction


def can_catch_up(con: Connection, build: str) -> bool:
    """Not where a stay is gone: its deleted rows would linger in the file's free blocks."""
    gone = "SELECT EXISTS (FROM stale_stays ANTI JOIN core.stays USING (source, stay_id))"
    return find_stale_stays(con, build) and not scalar(con, gone)


def write_database(con: Connection, path: Path, tables: Collection[str], catches_up: bool) -> None:
    # The oldest storage format, which BI drivers built on DuckDB 1.x can open.
    con.execute(f"ATTACH {quoted(path)} AS published (STORAGE_VERSION 'v1.0.0')")
    try:
        with transaction(con):
            con.execute("CREATE SCHEMA IF NOT EXISTS published.mart")
            for table in tables:
                ours, theirs = f"warehouse.mart.{table}", f"published.main.{table}"
                if catches_up and table in stay_tables():
                    rows = f"{ours} WHERE {OF_STALE_STAYS}"
                    merge_rows(con, theirs, OF_STALE_STAYS, rows, scalar(con, LAST_RUN))
                elif catches_up and table == "qi_changes":
                    append_runs(con, theirs, ours)
                else:
                    con.execute(f"CREATE OR REPLACE TABLE {theirs} AS FROM {ours}")
                    # So that a query written for the warehouse runs here too.
                    con.execute(f"CREATE OR REPLACE VIEW published.mart.{table} AS FROM main.{table}")
        con.execute("CHECKPOINT published")
    finally:
        con.execute("DETACH published")
