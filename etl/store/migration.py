"""Bringing a warehouse of format 1 to format 2, inside the caller's transaction."""

import duckdb

import sql

COLUMNS = """
    SELECT schema_name || '.' || table_name, column_name, data_type FROM duckdb_columns()
    WHERE database_name = current_database() AND schema_name IN ('state', 'loaded', 'core')
    ORDER BY 1, column_index
"""
FILL_NEW_COLUMNS = """
    UPDATE loaded.letters SET delivered_hash = text_hash;
    UPDATE core.notes SET delivered_hash = text_hash, is_contact = false;
    DROP TABLE IF EXISTS mart.stay_findings;
"""


def migrate(con: duckdb.DuckDBPyConnection) -> None:
    add_tables_and_columns(con)
    con.execute(FILL_NEW_COLUMNS)


def add_tables_and_columns(con: duckdb.DuckDBPyConnection) -> None:
    with duckdb.connect() as empty:
        wanted = empty.execute(sql.query("schema")).execute(COLUMNS).fetchall()
        tables = empty.execute("SELECT sql FROM duckdb_tables()").fetchall()
    for (definition,) in tables:
        con.execute(definition.replace("CREATE TABLE", "CREATE TABLE IF NOT EXISTS", 1))
    present = set(con.execute(COLUMNS).fetchall())
    for table, column, kind in wanted:
        if (table, column, kind) not in present:
            con.execute(f'ALTER TABLE {table} ADD COLUMN "{column}" {kind}')
