"""The mart in PostgreSQL: one transaction, so that readers see the whole old night or the whole new one.

Rows are deleted and copied in. Dropping a table would take users' views and grants with it, and TRUNCATE would
block readers, or show an empty table to one whose transaction began earlier.
"""

import io
from collections.abc import Mapping

import polars as pl
from psycopg import Cursor
from psycopg.sql import SQL, Identifier

from etl.errors import NeedsAttention
from etl.fingerprint import fingerprint
from etl.publish.owner import Owner, refuse_other_owner
from etl.publish.postgres_server import one_transaction
from etl.publish.postgres_tables import Shape, adapt, add_key, empty, listed, shape_of
from etl.store.warehouse import Connection

# Which tables are afqi's, and what they hold. It is on the server, so a restored or a new database catches up too.
REGISTER = "afqi_tables"
OWNER = "(owner)"  # The row of the register that names the workspace.
BATCH_ROWS = 100_000


def publish_postgres(con: Connection, owner: Owner, schema: str, versions: Mapping[str, str]) -> list[str]:
    """Loads the tables of which the server has another version, and returns their names."""
    register, loaded = Identifier(schema, REGISTER), []
    with one_transaction() as server:
        known = open_register(server, schema)
        claim_schema(con, server, owner, schema, has_runs="runs" in known)
        for table in known.keys() - versions.keys():  # No longer published: its patients must not linger.
            empty(server, Identifier(schema, table))
            server.execute(SQL("UPDATE {} SET version = '' WHERE name = {}").format(register, table))
        refuse_foreign_tables(server, schema, versions.keys() - known.keys())
        for table, version in versions.items():
            shape = shape_of(con, table)
            old, new = known.get(table, ("", "")), (fingerprint(shape), version)
            if old != new:
                replace_rows(con, server, schema, shape, reshape=old[0] != new[0])
                server.execute(SQL("DELETE FROM {} WHERE name = {}").format(register, table))
                server.execute(SQL("INSERT INTO {} VALUES ({}, {}, {})").format(register, table, *new))
                loaded.append(table)
    return loaded


def tables_in(server: Cursor, schema: str) -> set[str]:
    query = "SELECT relname FROM pg_class JOIN pg_namespace AS n ON n.oid = relnamespace WHERE nspname = %s"
    return {name for (name,) in server.execute(query, [schema])}


def open_register(server: Cursor, schema: str) -> dict[str, tuple[str, str]]:
    """The shape and version of each of afqi's tables that is still there."""
    register = Identifier(schema, REGISTER)
    # Even with IF NOT EXISTS, CREATE SCHEMA needs a right on the whole database.
    if not server.execute("SELECT 1 FROM pg_namespace WHERE nspname = %s", [schema]).fetchall():
        server.execute(SQL("CREATE SCHEMA {}").format(Identifier(schema)))
    server.execute(
        SQL("CREATE TABLE IF NOT EXISTS {} (name text PRIMARY KEY, shape text, version text)").format(register)
    )
    server.execute(SQL("LOCK TABLE {} IN EXCLUSIVE MODE").format(register))  # One publisher at a time.
    present = tables_in(server, schema)
    rows = server.execute(SQL("SELECT name, shape, version FROM {}").format(register))
    return {name: (shape, version) for name, shape, version in rows if name in present}


def claim_schema(con: Connection, server: Cursor, owner: Owner, schema: str, has_runs: bool) -> None:
    register, runs = Identifier(schema, REGISTER), Identifier(schema, "runs")
    row = server.execute(SQL("SELECT shape, version FROM {} WHERE name = {}").format(register, OWNER)).fetchone()
    claimed = Owner(*row) if row else None
    if claimed == owner:
        return
    first_run = (
        server.execute(SQL("SELECT min(started_at) FROM {}").format(runs)).fetchall()[0][0] if has_runs else None
    )
    refuse_other_owner(con, owner, claimed, first_run, f"PostgreSQL schema {schema}", "empty its table runs")
    server.execute(SQL("DELETE FROM {} WHERE name = {}").format(register, OWNER))
    server.execute(SQL("INSERT INTO {} VALUES ({}, {}, {})").format(register, OWNER, owner.key_name, owner.home))


def refuse_foreign_tables(server: Cursor, schema: str, new_tables: set[str]) -> None:
    if taken := sorted(new_tables & tables_in(server, schema)):
        raise NeedsAttention(
            f"PostgreSQL: schema {schema} has a {taken[0]} that afqi did not make, so nothing was published there. "
            "Rename it, or give afqi a schema of its own: postgres_schema under [publish] in afqi.toml."
        )


def replace_rows(con: Connection, server: Cursor, schema: str, shape: Shape, reshape: bool) -> None:
    table = Identifier(schema, shape.table)
    server.execute(SQL("CREATE TABLE IF NOT EXISTS {} ()").format(table))
    empty(server, table)
    if reshape:
        adapt(server, table, shape)
    with server.copy(SQL("COPY {} ({}) FROM STDIN (FORMAT csv)").format(table, listed(shape.types))) as copy:
        for batch in con.sql(shape.query).to_arrow_reader(BATCH_ROWS):
            copy.write(as_csv(pl.DataFrame(batch)))
    if reshape:
        add_key(server, table, shape)  # After the rows, as an index is built much faster than it is filled.
    server.execute(SQL("ANALYZE {}").format(table))


def as_csv(rows: pl.DataFrame) -> bytes:
    text = io.BytesIO()
    rows.write_csv(text, include_header=False)
    return text.getvalue().replace(b"\0", "\N{REPLACEMENT CHARACTER}".encode())  # PostgreSQL's text has no NUL.
