"""The mart in PostgreSQL: one transaction, so that readers see the whole old night or the whole new one.

Rows are deleted and copied in. Dropping a table would take users' views and grants with it, and TRUNCATE would
block readers, or show an empty table to one whose transaction began earlier.
"""

from collections.abc import Iterable

from psycopg import Cursor
from psycopg.sql import SQL, Identifier

from etl.errors import NeedsAttention
from etl.fingerprint import fingerprint
from etl.mart.build import stay_tables
from etl.publish.owner import Owner, refuse_other_owner
from etl.publish.postgres_rows import content_version, copy_rows, send_later_runs, send_stale_stays
from etl.publish.postgres_server import one_transaction
from etl.publish.postgres_tables import Shape, adapt, add_key, empty, shape_of
from etl.store.rebuilds import find_stale_stays
from etl.store.warehouse import Connection

# Which tables are afqi's, and what they hold. It is on the server, so a restored or a new database catches up too.
REGISTER = "afqi_tables"
OWNER = "(owner)"  # The row of the register that names the workspace.
NOTHING = ("", "")


def publish_postgres(con: Connection, owner: Owner, schema: str, tables: Iterable[str], build: str) -> list[str]:
    """Sends what the server lacks, and returns the names of those tables. `build` names the stays' rows."""
    shapes, by_stay = {table: shape_of(con, table) for table in tables}, stay_tables()
    wanted = {
        table: (fingerprint(shape), build if table in by_stay else content_version(con, shape))
        for table, shape in shapes.items()
    }
    with one_transaction() as server:
        known = open_register(server, schema)
        claim_schema(con, server, owner, schema, has_runs="runs" in known)
        refuse_foreign_tables(server, schema, wanted.keys() - known.keys())
        for table in known.keys() - wanted.keys():  # No longer published: its patients must not linger.
            empty(server, Identifier(schema, table))
            record(server, schema, table, known[table][0], "")
        outdated = [table for table in wanted if known.get(table) != wanted[table]]
        for table in outdated:
            old_shape, old_version = known.get(table, NOTHING)
            reshape = old_shape != wanted[table][0]
            if reshape or not catch_up(con, server, schema, shapes[table], old_version):
                replace_rows(con, server, schema, shapes[table], reshape)
            record(server, schema, table, *wanted[table])
    return outdated


def catch_up(con: Connection, server: Cursor, schema: str, shape: Shape, version: str) -> bool:
    """Sends only what came after the server's `version` of a table, if that can be told."""
    table = Identifier(schema, shape.table)
    if shape.key[:1] == ["run_id"]:
        return bool(version) and send_later_runs(con, server, table, shape, version)
    if can_tell := shape.table in stay_tables() and find_stale_stays(con, version):
        send_stale_stays(con, server, table, shape)
    return can_tell


def record(server: Cursor, schema: str, *row: str) -> None:
    register = Identifier(schema, REGISTER)
    server.execute(SQL("DELETE FROM {} WHERE name = {}").format(register, row[0]))
    server.execute(SQL("INSERT INTO {} VALUES ({}, {}, {})").format(register, *row))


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
    record(server, schema, OWNER, owner.key_name, owner.home)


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
    copy_rows(con, server, table, shape)
    if reshape:
        add_key(server, table, shape)  # After the rows, as an index is built much faster than it is filled.
        server.execute(SQL("ANALYZE {}").format(table))  # Later nights' rows are much alike, and left to autovacuum.
