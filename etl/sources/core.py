"""From a source's loaded rows to the core tables, after which nothing knows where a row came from."""

from datetime import UTC, datetime

import sql
from etl.settings import Source
from etl.sources.adapter import Adapter
from etl.sources.changes import Changes
from etl.store.warehouse import Connection, scalar, set_variables

OURS = "source = getvariable('source')"
# Temporary tables, in order: each with its query, and the rows that the query is given.
STEPS = {
    "letter_files": (
        "core/file_order",
        f"dated_rows AS (SELECT *, coalesce(written_at, discharged_at)::DATE AS day FROM loaded.letters WHERE {OURS})",
    ),
    "stay_files": (
        "core/file_order",
        f"dated_rows AS (SELECT file, file AS delivery, discharged_at::DATE AS day FROM loaded.stays WHERE {OURS})",
    ),
    **{
        name: (f"core/{name}", "") for name in ("listed_stays", "current_versions", "placed_letters", "current_letters")
    },
}
CODED_ROWS = """file_rows AS (
    SELECT patient_id, stay_id, NULL::TIMESTAMP AS recorded_at, NULL::BOOLEAN AS is_principal,
        icd_codes, procedure_codes
    FROM stay_rows
)"""
DROP_BEATEN_VERSIONS = f"""
    DELETE FROM loaded.letters AS old
    WHERE {OURS} AND retired AND EXISTS (
        FROM current_letters AS new
        WHERE new.note_id = old.note_id
            AND (NOT new.retired OR new.file <> old.file OR new.modified_ns <> old.modified_ns)
    )
"""


def rebuild_core(con: Connection, source: Source, adapter: Adapter, letters: Changes) -> tuple[float | None, bool]:
    """Returns the share of letters that this load removed, and whether it brought any that are new."""
    set_variables(
        con,
        files_read=[file.name for file in letters.to_read] or [""],
        by_file=source.mirror is None,
        keeps_letters=not source.mirror,
        lists_stays=adapter.lists_stays,
        all_cardiology=source.all_cardiology,
        groups=source.groups or [""],
    )
    for table, (query, given) in STEPS.items():
        con.execute(f"CREATE OR REPLACE TEMP TABLE {table} AS {select(query, given)}")
    [(share_removed, brought_news)] = con.sql(sql.query("core/turnover")).fetchall()
    con.execute(DROP_BEATEN_VERSIONS)
    replace(con, "core.notes", select("core/notes"))
    replace(con, "core.notes_left_out", select("core/notes_left_out"))
    con.execute(f"CREATE OR REPLACE TEMP TABLE stay_rows AS {select('core/stay_rows')}")
    reasons = select("core/no_note_reasons")
    replace(con, "core.stays", f"FROM ({select(adapter.stays_query)}) LEFT JOIN ({reasons}) USING (stay_id)")
    replace(con, "core.stay_groups", select("core/stay_groups"))
    replace(con, "core.diagnoses", select("core/coded_diagnoses", CODED_ROWS), "file IS NULL")
    replace(con, "core.procedures", select("core/coded_procedures", CODED_ROWS), "file IS NULL")
    replace(con, "core.labs", select("core/stay_weights"), "file IS NULL")
    for table in (*STEPS, "stay_rows"):
        con.execute(f"DROP TABLE {table}")
    return share_removed, brought_news


def select(query: str, given: str = "") -> str:
    return f"WITH {given} FROM ({sql.query(query)})" if given else sql.query(query)


def replace(con: Connection, table: str, query: str, condition: str = "true") -> None:
    con.execute(f"DELETE FROM {table} WHERE {OURS} AND {condition}")
    con.execute(f"INSERT INTO {table} BY NAME SELECT getvariable('source') AS source, * FROM ({query})")


def record_source(
    con: Connection, source: Source, every_change: list[Changes], brought_news: bool, signature: str
) -> None:
    """A file that is sent again with nothing new in it does not make a feed fresh."""
    written = [file.modified_ns for changes in every_change for file in changes.present]
    newest = datetime.fromtimestamp(max(written) / 1e9, UTC).replace(tzinfo=None) if written else None
    before = scalar(con, f"SELECT max(newest_data_at) FROM state.sources WHERE {OURS}")
    if before and not brought_news:
        all_read = all(changes.to_read == changes.present for changes in every_change)
        newest = min(before, newest) if newest and all_read else before
    filled = con.sql(sql.query("core/filled_columns")).pl().row(0, named=True)
    columns = [name for name in filled if filled[name]] + [changes.role for changes in every_change if changes.present]
    code_system = source.code_system or scalar(con, sql.query("core/code_system"))
    con.execute(f"DELETE FROM state.sources WHERE {OURS}")
    con.execute(
        "INSERT INTO state.sources VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [source.name, source.language, columns, newest, code_system, source.doac_label, source.feed, signature],
    )
