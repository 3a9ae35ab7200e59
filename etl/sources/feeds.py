"""A source's input is one feed. Another input must not mix its patients with those that are loaded."""

from etl.errors import UserError
from etl.settings import Source
from etl.store.warehouse import Connection, scalar
from etl.workspace import Workspace

SHARE_THAT_SHOWS_A_MOVE = 0.9
SHARE_SENT_AGAIN = """
    SELECT avg(((note_id, delivered_hash) IN (
        SELECT (note_id, delivered_hash) FROM loaded.letters WHERE source = $1 AND NOT retired
    ))::INTEGER) FROM core.notes WHERE source = $1
"""


def refuse_other_feed(con: Connection, workspace: Workspace, source: Source) -> None:
    """After the new rows are loaded, and before the core tables are. An input that holds the old letters has moved."""
    before = scalar(con, "SELECT max(input) FROM state.sources WHERE source = ?", source.name)
    if before in (None, source.feed) or (workspace.home / before).expanduser().resolve() == source.input:
        return
    share = scalar(con, SHARE_SENT_AGAIN, source.name)
    if share is not None and share < SHARE_THAT_SHOWS_A_MOVE:
        raise UserError(
            f"{source.name} was loaded from {before}, and {source.feed} does not hold those letters. Nothing was "
            "changed. Run `afqi build-cohort` for this source and input with one of:\n"
            "  --replace  other data: drop all that was loaded, and the paths of the other tables\n"
            "  --moved    the same feed in a new place: go on with what was loaded"
        )


def accept_move(con: Connection, source: str) -> None:
    con.execute("UPDATE state.sources SET input = NULL WHERE source = ?", [source])


def drop_source(con: Connection, source: str) -> None:
    """The history of its runs stays."""
    query = """
        SELECT schema_name || '.' || table_name FROM duckdb_columns()
        WHERE database_name = current_database() AND column_name = 'source'
            AND table_name NOT IN ('runs', 'data_checks', 'qi_history')
            AND table_oid IN (SELECT table_oid FROM duckdb_tables())
    """
    for (table,) in con.execute(query).fetchall():
        con.execute(f"DELETE FROM {table} WHERE source = ?", [source])
