"""From a source's loaded rows to the core tables, after which nothing knows where a row came from."""

from datetime import UTC, datetime

import sql
from etl.fingerprint import code_fingerprint, fingerprint
from etl.settings import Source
from etl.sources.adapter import Adapter
from etl.sources.changes import Changes
from etl.sources.touched import OURS, define_touched, find_touched
from etl.store.warehouse import Connection, scalar, set_variables

# The temporary tables that order the files, each with the rows that give their dates.
FILE_ORDERS = {
    "letter_files": f"SELECT *, coalesce(written_at, discharged_at)::DATE AS day FROM loaded.letters WHERE {OURS}",
    "stay_files": f"SELECT file, file AS delivery, discharged_at::DATE AS day FROM loaded.stays WHERE {OURS}",
}
LETTER_STEPS = ("listed_stays", "current_versions", "placed_letters", "current_letters")
NOTES, STAYS = "is_touched_note(note_id)", "is_touched_stay(stay_id)"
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


def rebuild_core(
    con: Connection, source: Source, adapter: Adapter, letters: Changes, forgotten: str
) -> tuple[float | None, bool]:
    """Returns the share of letters that this load removed, and whether it brought any that are new."""
    settings = {
        "keeps_letters": not source.mirror,
        "lists_stays": adapter.lists_stays,
        "all_cardiology": source.all_cardiology,
        "groups": source.groups or [""],
    }
    files_read = [file.name for file in letters.to_read] or [""]
    set_variables(con, files_read=files_read, by_file=source.mirror is None, **settings)
    for table, rows in FILE_ORDERS.items():
        con.execute(f"CREATE OR REPLACE TEMP TABLE {table} AS {select('core/file_order', f'dated_rows AS ({rows})')}")
    code = code_fingerprint("sql/core/*.sql", "sql/lists/labs.csv", "etl/sources/core.py")
    all_touched = find_touched(con, fingerprint(code, settings, forgotten), adapter.stays_query != "core/export_stays")
    make(con, *LETTER_STEPS)
    [(share_removed, brought_news)] = con.sql(sql.query("core/turnover")).fetchall()
    spelt_before = usual_spellings(con)
    replace_notes(con)
    if not all_touched and any(spelt_before.get(key, now) != now for key, now in usual_spellings(con).items()):
        define_touched(con, all_touched=True)
        make(con, *LETTER_STEPS)
        replace_notes(con)
    con.execute(DROP_BEATEN_VERSIONS)
    replace(con, "core.notes_left_out", select("core/notes_left_out"), NOTES)
    replace_stays(con, adapter)
    for table in (*FILE_ORDERS, *LETTER_STEPS, "stay_rows", "usual_spellings", "touched"):
        con.execute(f"DROP TABLE {table}")
    return share_removed, brought_news


def replace_notes(con: Connection) -> None:
    replace(con, "core.notes", select("core/notes"), NOTES)
    make(con, "stay_rows")
    replace(con, "core.spellings", select("core/spellings"), STAYS)


def replace_stays(con: Connection, adapter: Adapter) -> None:
    make(con, "usual_spellings")
    stays = f"FROM ({select(adapter.stays_query)}) LEFT JOIN ({select('core/no_note_reasons')}) USING (stay_id)"
    replace(con, "core.stays", stays, STAYS)
    replace(con, "core.stay_groups", select("core/stay_groups"), STAYS)
    replace(con, "core.diagnoses", select("core/coded_diagnoses", CODED_ROWS), f"file IS NULL AND {STAYS}")
    replace(con, "core.procedures", select("core/coded_procedures", CODED_ROWS), f"file IS NULL AND {STAYS}")
    replace(con, "core.labs", select("core/stay_weights"), f"file IS NULL AND {STAYS}")


def usual_spellings(con: Connection) -> dict[tuple[str, str], str]:
    return {(name, value): usual for name, value, usual in con.execute(select("core/usual_spellings")).fetchall()}


def make(con: Connection, *tables: str) -> None:
    for table in tables:
        con.execute(f"CREATE OR REPLACE TEMP TABLE {table} AS {select(f'core/{table}')}")


def select(query: str, given: str = "") -> str:
    return f"WITH {given} FROM ({sql.query(query)})" if given else sql.query(query)


def replace(con: Connection, table: str, query: str, condition: str) -> None:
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
