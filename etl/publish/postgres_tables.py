"""Giving a PostgreSQL table the columns, key and comments of a mart table, without ever dropping it."""

from collections.abc import Iterable
from dataclasses import dataclass

from psycopg import Cursor
from psycopg.sql import SQL, Composable, Identifier, Literal

from etl.publish.catalogue import description_of
from etl.store.warehouse import Connection

# Wide types, as a column that a view uses cannot be widened later. What is not here is sent as text.
TYPES = {
    "BOOLEAN": "boolean",
    "DATE": "date",
    "TIMESTAMP": "timestamp without time zone",
    **dict.fromkeys(["TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER"], "bigint"),
    **dict.fromkeys(["FLOAT", "DOUBLE"], "double precision"),
    **dict.fromkeys(["UBIGINT", "HUGEINT", "DECIMAL"], "numeric"),
}


@dataclass(frozen=True)
class Shape:
    table: str
    about: str | None
    key: list[str]
    types: dict[str, str]
    comments: dict[str, str | None]

    def query(self, only: str = "") -> str:
        """For DuckDB, which quotes names as PostgreSQL does. Rows in the key's order fill its index faster."""
        columns = (
            Identifier(name).as_string() + ("::VARCHAR" if kind in ("text", "numeric") else "")
            for name, kind in self.types.items()
        )
        order = f" ORDER BY {listed(self.key).as_string()}" if self.key else ""
        return f"SELECT {', '.join(columns)} FROM mart.{self.table} {only}{order}"


def shape_of(con: Connection, table: str) -> Shape:
    rows, description = con.table(f"mart.{table}"), description_of(table)
    types = {
        name: TYPES.get(str(kind).partition("(")[0], "text")
        for name, kind in zip(rows.columns, rows.types, strict=True)
    }
    comments = {name: description.comment(name) for name in types}
    return Shape(table, description.about, description.key, types, comments)


def listed(columns: Iterable[str]) -> Composable:
    return SQL(", ").join(map(Identifier, columns))


def adapt(server: Cursor, table: Identifier, shape: Shape) -> None:
    """For an emptied table. A column that afqi no longer fills stays, since a view may name it."""
    columns = "SELECT attname, format_type(atttypid, NULL) FROM pg_attribute WHERE attrelid = %s::regclass"
    present: dict[str, str] = dict(server.execute(columns, [table.as_string()]).fetchall())
    drop_other_key(server, table, shape)
    for name, kind in shape.types.items():
        if present.get(name) != kind:
            change = "ALTER TABLE {} ALTER {} TYPE {} USING NULL" if name in present else "ALTER TABLE {} ADD {} {}"
            server.execute(SQL(change).format(table, Identifier(name), SQL(kind)))
        server.execute(SQL("COMMENT ON COLUMN {}.{} IS {}").format(table, Identifier(name), shape.comments[name]))
    server.execute(SQL("COMMENT ON TABLE {} IS {}").format(table, Literal(shape.about)))


def primary_key(server: Cursor, table: Identifier) -> dict[str, str]:
    """Each column of the key, with the name of the constraint."""
    query = """
        SELECT attname, conname FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY(conkey)
        WHERE conrelid = %s::regclass AND contype = 'p'
    """
    return dict(server.execute(query, [table.as_string()]).fetchall())


def drop_other_key(server: Cursor, table: Identifier, shape: Shape) -> None:
    key = primary_key(server, table)
    if key.keys() != set(shape.key):
        for column, constraint in key.items():
            server.execute(SQL("ALTER TABLE {} DROP CONSTRAINT IF EXISTS {}").format(table, Identifier(constraint)))
            server.execute(SQL("ALTER TABLE {} ALTER {} DROP NOT NULL").format(table, Identifier(column)))


def add_key(server: Cursor, table: Identifier, shape: Shape) -> None:
    if shape.key and not primary_key(server, table):
        server.execute(
            SQL("ALTER TABLE {} ADD PRIMARY KEY ({}), REPLICA IDENTITY DEFAULT").format(table, listed(shape.key))
        )


def empty(server: Cursor, table: Identifier) -> None:
    """Under logical replication, no row can be deleted from a table without a key, unless the whole row is one."""
    identity = server.execute("SELECT relreplident FROM pg_class WHERE oid = %s::regclass", [table.as_string()])
    if identity.fetchall() == [("d",)] and not primary_key(server, table):
        server.execute(SQL("ALTER TABLE {} REPLICA IDENTITY FULL").format(table))
    server.execute(SQL("DELETE FROM {}").format(table))
