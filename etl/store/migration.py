"""Bringing a warehouse of format 1 to format 2, inside the caller's transaction."""

import duckdb
import polars as pl

import sql
from etl.keys import workspace_key
from etl.settings import load_settings
from etl.store.pseudonyms import pseudonym, rename_in_reviews
from etl.workspace import Workspace

COLUMNS = """
    SELECT schema_name || '.' || table_name, column_name, data_type FROM duckdb_columns()
    WHERE database_name = current_database() AND schema_name IN ('state', 'loaded', 'core')
    ORDER BY 1, column_index
"""
IS_A_TEXT_FILE = "note_id = file AND file ILIKE '%.txt'"
# Format 1 ordered the versions of a letter by their files' times, so that is the order in which they arrived.
FILL_NEW_COLUMNS = f"""
    UPDATE loaded.letters SET
        delivered_hash = text_hash,
        document = CASE WHEN {IS_A_TEXT_FILE} THEN file END,
        document_stamp = CASE WHEN {IS_A_TEXT_FILE} THEN '' END,
        delivery = CASE WHEN NOT ({IS_A_TEXT_FILE}) THEN md5(file || modified_ns) END;
    INSERT INTO state.deliveries
    SELECT DISTINCT source, delivery, dense_rank() OVER (ORDER BY modified_ns)
    FROM loaded.letters WHERE delivery IS NOT NULL;
    UPDATE core.stays SET cardiology = true WHERE source = 'jessa' AND department IS NULL;
    UPDATE core.notes SET delivered_hash = text_hash, is_contact = false;
    DROP TABLE IF EXISTS mart.stay_findings;
"""


ID_COLUMNS = """
    SELECT schema_name || '.' || table_name, unnest(list_intersect(list(column_name), ?)) FROM duckdb_columns()
    WHERE database_name = current_database() AND table_oid IN (SELECT table_oid FROM duckdb_tables())
    GROUP BY 1 HAVING 'source' IN list(column_name)
"""


def migrate(con: duckdb.DuckDBPyConnection, workspace: Workspace) -> None:
    add_tables_and_columns(con)
    con.execute(FILL_NEW_COLUMNS)
    for source in load_settings(workspace).sources.values():
        con.execute(
            "UPDATE state.sources SET input = ?, doac_label = ? WHERE source = ?",
            [source.feed, source.doac_label, source.name],
        )
    hide_file_names(con, workspace)


def hide_file_names(con: duckdb.DuckDBPyConnection, workspace: Workspace) -> None:
    """In format 1, the name of a .txt letter was its id, its stay's and its patient's."""
    names = con.execute("SELECT DISTINCT source, document FROM loaded.letters WHERE document IS NOT NULL").fetchall()
    if not names:
        return
    key = workspace_key(workspace)
    rows = [(source, name, pseudonym(key, source, name)) for source, name in names]
    con.register("renamed", pl.DataFrame(rows, ["source", "old_name", "new_name"], orient="row").to_arrow())
    for table, column in con.execute(ID_COLUMNS, [["note_id", "stay_id", "patient_id", "file"]]).fetchall():
        con.execute(
            f"UPDATE {table} AS old SET {column} = new_name FROM renamed "
            f"WHERE old.source = renamed.source AND old.{column}::VARCHAR = old_name"
        )
    con.execute("UPDATE state.data_checks SET detail = NULL WHERE detail ILIKE '%.txt, row %'")
    con.unregister("renamed")
    for source in {source for source, _ in names}:
        rename_in_reviews(workspace, source)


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
