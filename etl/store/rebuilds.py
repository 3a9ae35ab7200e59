"""Which stays each night rebuilt, so that a copy of an earlier night's mart needs only their rows."""

import json
from uuid import uuid4

from etl.store.warehouse import Connection, get_meta, set_meta

LOG = "rebuilt_stays"
MOST_BUILDS = 30  # A copy that is further behind is filled anew.
OF_STALE_STAYS = "(source, stay_id) IN (FROM stale_stays)"


def builds(con: Connection) -> dict[str, int]:
    """The run of each, from the last whole one on. A run's number is no name: a restored warehouse uses it again."""
    return json.loads(get_meta(con, "builds") or "{}")


def last_build(con: Connection) -> str:
    return next(reversed(builds(con)), get_meta(con, "mart_version") or "")


def record_build(con: Connection, run_id: int, stays: str | None) -> None:
    """`stays` is the table of those that it rebuilt, unless it rebuilt all."""
    known = dict([*(builds(con) if stays else {}).items(), (uuid4().hex, run_id)][-MOST_BUILDS:])
    set_meta(con, "builds", json.dumps(known))
    if stays:
        con.execute(f"DELETE FROM mart.{LOG} WHERE run_id <= ?", [min(known.values())])
        con.execute(f"INSERT INTO mart.{LOG} SELECT source, stay_id, ? FROM {stays}", [run_id])
    else:
        con.execute(f"CREATE OR REPLACE TABLE mart.{LOG} (source VARCHAR, stay_id VARCHAR, run_id INTEGER)")


def start_over(con: Connection) -> None:
    """After rows were deleted from the mart itself: the next night builds all of it, and every copy is filled anew."""
    for key, value in {"mart_inputs": "", "builds": "{}", "mart_version": uuid4().hex}.items():
        set_meta(con, key, value)


def find_stale_stays(con: Connection, build: str) -> bool:
    """Makes the table `stale_stays`, of those rebuilt since. Returns False if it cannot tell."""
    if (run_id := builds(con).get(build)) is None:
        return False
    stays = f"SELECT DISTINCT source, stay_id FROM mart.{LOG} WHERE run_id > {run_id}"
    con.execute(f"CREATE OR REPLACE TEMP TABLE stale_stays AS {stays}")
    return True


def merge_rows(con: Connection, table: str, outdated: str, rows: str, run_id: int | None) -> None:
    """`rows` take the place of those that meet the condition `outdated`. The others get tonight's `run_id`."""
    if run_id is not None:  # Much faster than UPDATE.
        con.execute(f"ALTER TABLE {table} ALTER run_id TYPE INTEGER USING {run_id}")
    con.execute(f"DELETE FROM {table} WHERE {outdated}; INSERT INTO {table} FROM {rows}")


def append_runs(con: Connection, table: str, rows: str) -> None:
    """For history, which only grows between two whole builds."""
    later = f"run_id > (SELECT coalesce(max(run_id), 0) FROM {table})"
    con.execute(f"INSERT INTO {table} FROM {rows} WHERE {later} ORDER BY ALL")
