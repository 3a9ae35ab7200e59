"""Sending rows to PostgreSQL, and finding the stays whose rows the server does not have yet."""

import io
from collections.abc import Collection

import polars as pl
from psycopg import Cursor
from psycopg.sql import SQL, Identifier

from etl.publish.postgres_tables import Shape, listed
from etl.store.warehouse import Connection

STAY = ["source", "stay_id"]
CHANGED = "changed_stays"
# On the server, so that it always tells what that has, also after a restore on either side.
LEDGER = Shape(
    "afqi_stays",
    "afqi's own: a hash of each stay's rows, by which a night sends only the stays that changed.",
    STAY,
    {"source": "text", "stay_id": "text", "hash": "bigint"},
    {"source": "The source's name.", "stay_id": "The stay.", "hash": "Of its rows in every table, but for run_id."},
    origin="stay_hashes",
)
MOST_CHANGED_SHARE = 0.3  # Beyond it, emptying and filling a table is faster.
BATCH_ROWS = 100_000


def is_by_stay(shape: Shape) -> bool:
    return shape.key[:2] == STAY


def row_hash(shape: Shape, without: Collection[str] = ()) -> str:
    return f"hash(hash('{shape.table}', {listed(name for name in shape.types if name not in without).as_string()}))"


def content_version(con: Connection, shape: Shape) -> str:
    return str(con.sql(f"SELECT sum({row_hash(shape)}) FROM {shape.origin}").fetchall()[0][0])


def hash_stays(con: Connection, shapes: list[Shape]) -> None:
    rows = " UNION ALL ".join(
        f"SELECT source, stay_id, {row_hash(shape, without=['run_id'])} AS hash FROM {shape.origin}" for shape in shapes
    )
    con.execute(
        f"CREATE OR REPLACE TEMP TABLE {LEDGER.origin} AS "
        f"SELECT source, stay_id, (sum(hash) % (1::HUGEINT << 63))::BIGINT AS hash FROM ({rows}) GROUP BY ALL"
    )


def mark_changed_stays(con: Connection, server: Cursor, schema: str) -> bool:
    """Those that are new, changed or gone. Returns False where they are too many to be worth telling apart."""
    ledger = SQL("COPY {} ({}) TO STDOUT (FORMAT csv, HEADER)").format(
        Identifier(schema, LEDGER.table), listed(LEDGER.types)
    )
    with server.copy(ledger) as copy:
        there = pl.read_csv(b"".join(copy), schema={"source": pl.String, "stay_id": pl.String, "hash": pl.Int64})
    here = con.table(LEDGER.origin).pl()
    both = here.join(there, on=STAY, how="full", coalesce=True)
    changed = both.filter(pl.col("hash").ne_missing(pl.col("hash_right"))).select(STAY)
    if changed.height > MOST_CHANGED_SHARE * here.height:
        return False
    con.register(CHANGED, changed.to_arrow())
    return True


def send_changed_stays(con: Connection, server: Cursor, schema: str, shape: Shape) -> None:
    table = Identifier(schema, shape.table)
    stays = con.sql(f"SELECT source, list(stay_id) FROM {CHANGED} GROUP BY source").fetchall()
    for source, ids in stays:
        # Not as parameters, beside which a % in the schema's name would be taken for one.
        server.execute(SQL("DELETE FROM {} WHERE source = {} AND stay_id = ANY({}::text[])").format(table, source, ids))
    copy_rows(con, server, table, shape, f"SEMI JOIN {CHANGED} USING (source, stay_id)")


def copy_rows(con: Connection, server: Cursor, table: Identifier, shape: Shape, only: str = "") -> None:
    with server.copy(SQL("COPY {} ({}) FROM STDIN (FORMAT csv)").format(table, listed(shape.types))) as copy:
        for batch in con.sql(shape.query(only)).to_arrow_reader(BATCH_ROWS):
            copy.write(as_csv(pl.DataFrame(batch)))


def as_csv(rows: pl.DataFrame) -> bytes:
    text = io.BytesIO()
    rows.write_csv(text, include_header=False)
    return text.getvalue().replace(b"\0", "\N{REPLACEMENT CHARACTER}".encode())  # PostgreSQL's text has no NUL.
