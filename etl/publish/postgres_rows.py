"""Sending rows to PostgreSQL: all of a table's, or only those that the server lacks."""

import io

import polars as pl
from psycopg import Cursor
from psycopg.sql import SQL, Identifier

from etl.publish.postgres_tables import Shape, listed
from etl.store.rebuilds import OF_STALE_STAYS
from etl.store.warehouse import Connection, scalar

BATCH_ROWS = 100_000


def content_version(con: Connection, shape: Shape, only: str = "") -> str:
    row_hash = f"hash(hash({listed(shape.types).as_string()}))"
    return str(scalar(con, f"SELECT sum({row_hash}) FROM mart.{shape.table} {only}"))


def send_stale_stays(con: Connection, server: Cursor, table: Identifier, shape: Shape) -> None:
    for source, ids in con.sql("SELECT source, list(stay_id) FROM stale_stays GROUP BY source").fetchall():
        # Not as parameters, beside which a % in the schema's name would be taken for one.
        server.execute(SQL("DELETE FROM {} WHERE source = {} AND stay_id = ANY({}::text[])").format(table, source, ids))
    copy_rows(con, server, table, shape, f"WHERE {OF_STALE_STAYS}")


def send_later_runs(con: Connection, server: Cursor, table: Identifier, shape: Shape, version: str) -> bool:
    """History only grows. Returns False, and sends nothing, if the server's `version` is not our earlier rows."""
    [(last,)] = server.execute(SQL("SELECT coalesce(max(run_id), 0) FROM {}").format(table)).fetchall()
    if content_version(con, shape, f"WHERE run_id <= {last}") != version:
        return False
    copy_rows(con, server, table, shape, f"WHERE run_id > {last}")
    return True


def copy_rows(con: Connection, server: Cursor, table: Identifier, shape: Shape, only: str = "") -> None:
    with server.copy(SQL("COPY {} ({}) FROM STDIN (FORMAT csv)").format(table, listed(shape.types))) as copy:
        for batch in con.sql(shape.query(only)).to_arrow_reader(BATCH_ROWS):
            copy.write(as_csv(pl.DataFrame(batch)))


def as_csv(rows: pl.DataFrame) -> bytes:
    text = io.BytesIO()
    rows.write_csv(text, include_header=False)
    return text.getvalue().replace(b"\0", "\N{REPLACEMENT CHARACTER}".encode())  # PostgreSQL's text has no NUL.
