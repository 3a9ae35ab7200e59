"""The published DuckDB file. A copy of last night's takes only the rows of the stays that were rebuilt."""

from collections.abc import Collection
from pathlib import Path

from etl.store.rebuilds import OF_STALE_STAYS, find_stale_stays, merge_rows
from etl.store.warehouse import Connection, quoted, scalar, transaction


def can_catch_up(con: Connection, build: str) -> bool:
    """Not where a stay is gone: its deleted rows would linger in the file's free blocks."""
    gone = "SELECT EXISTS (FROM stale_stays ANTI JOIN core.stays USING (source, stay_id))"
    return find_stale_stays(con, build) and not scalar(con, gone)


def write_database(con: Connection, path: Path, tables: Collection[str], but_for_stale_stays: Collection[str]) -> None:
    """The file already has the tables `but_for_stale_stays`."""
    # The oldest storage format, which BI drivers built on DuckDB 1.x can open.
    con.execute(f"ATTACH {quoted(path)} AS published (STORAGE_VERSION 'v1.0.0')")
    try:
        with transaction(con):
            con.execute("CREATE SCHEMA IF NOT EXISTS published.mart")
            for table in tables:
                ours, theirs = f"warehouse.mart.{table}", f"published.main.{table}"
                if table in but_for_stale_stays:
                    run_id = scalar(con, f"SELECT max(run_id) FROM {ours}")
                    merge_rows(con, theirs, OF_STALE_STAYS, f"{ours} WHERE {OF_STALE_STAYS}", run_id)
                    continue
                con.execute(f"CREATE OR REPLACE TABLE {theirs} AS FROM {ours}")
                # So that a query written for the warehouse runs here too.
                con.execute(f"CREATE OR REPLACE VIEW published.mart.{table} AS FROM main.{table}")
        con.execute("CHECKPOINT published")
    finally:
        con.execute("DETACH published")
