"""From a source's loaded rows to the core tables, after which nothing knows where a row came from."""

from datetime import UTC, datetime

import sql
from etl.settings import Source
from etl.sources.changes import Changes
from etl.sources.kinds import adapter_for
from etl.store.warehouse import Connection, get_meta, scalar, set_meta, set_variables

OPTIONAL_COLUMNS = {
    "note_id": "bool_or(has_own_id)",
    "patient_id": "count(patient_id) > 0",
    "admission_date": "count(admitted_at) > 0",
    "discharge_date": "count(coalesce(discharged_at, written_at)) > 0",
    "age": "count(age) > 0",
    "sex": "count(sex) > 0",
    "department": "count(department) > 0",
    "af_label": "count(af_label) > 0",
    "icd_codes": "count(icd_codes) > 0",
}
FILLED_MONTHS_LATER = ("af_label", "icd_codes")
FEWEST_ROWS_TO_MISS_A_COLUMN = 20
DROP_SUPERSEDED = """
    DELETE FROM loaded.letters AS old
    WHERE source = ? AND retired AND EXISTS (
        FROM current_letters AS new
        WHERE new.note_id = old.note_id
            AND (NOT new.retired OR new.file <> old.file OR new.modified_ns <> old.modified_ns)
    )
"""


def rebuild_core(con: Connection, source: Source, letters: Changes | None = None) -> tuple[float | None, bool]:
    """Returns the share of letters that this load removed, and whether it brought any that are new."""
    adapter = adapter_for(source)
    set_variables(con, lists_stays=adapter.lists_stays, all_cardiology=source.all_cardiology)
    set_variables(con, source=source.name, files_read=[file.name for file in letters.to_read] if letters else [""])
    con.execute(f"CREATE OR REPLACE TEMP TABLE current_letters AS {sql.query('core/current_letters')}")
    set_variables(con, by_file=source.mirror is None)
    [(share_removed, brought_news)] = con.sql(sql.query("core/turnover")).fetchall()
    con.execute(DROP_SUPERSEDED, [source.name])
    replace(con, "core.notes", sql.query("core/notes"))
    replace(con, "core.stays", sql.query(adapter.stays_query))
    coded = "SELECT patient_id, stay_id, NULL::TIMESTAMP AS recorded_at, icd_codes FROM current_letters"
    query = f"WITH file_rows AS ({coded}) FROM ({sql.query('core/coded_diagnoses')})"
    replace(con, "core.diagnoses", query, "file IS NULL")
    con.execute("DROP TABLE current_letters")
    return share_removed, brought_news


def replace(con: Connection, table: str, query: str, condition: str = "true") -> None:
    con.execute(f"DELETE FROM {table} WHERE source = getvariable('source') AND {condition}")
    con.execute(f"INSERT INTO {table} BY NAME SELECT getvariable('source') AS source, * FROM ({query})")


def filled_columns(con: Connection, source: Source, files: list[str] | None = None) -> list[str]:
    query = f"SELECT {', '.join(OPTIONAL_COLUMNS.values())} FROM loaded.letters WHERE source = $source"
    if files is None:
        [filled] = con.execute(query, {"source": source.name}).fetchall()
    else:
        query += " AND NOT retired AND file IN (SELECT unnest($files))"
        [filled] = con.execute(query, {"source": source.name, "files": files}).fetchall()
    return [name for name, has in zip(OPTIONAL_COLUMNS, filled, strict=True) if has]


def columns_kept(con: Connection, source: Source, letters: Changes) -> dict[str, bool]:
    """For each column that the last load filled, whether this one does. A renamed header would pass unseen."""
    files = [file.name for file in letters.to_read]
    count = "SELECT count(*) FROM loaded.letters WHERE source = ? AND NOT retired AND file IN (SELECT unnest(?))"
    if not files or scalar(con, count, source.name, files) < FEWEST_ROWS_TO_MISS_A_COLUMN:
        return {}
    key, filled = f"columns_of_{source.name}", filled_columns(con, source, files)
    before = (get_meta(con, key) or "").split()
    set_meta(con, key, " ".join(filled))
    return {column: column in filled for column in before if column not in FILLED_MONTHS_LATER}


def record_source(con: Connection, source: Source, every_change: list[Changes], brought_news: bool) -> None:
    """A file that is sent again with nothing new in it does not make a feed fresh."""
    written = [file.modified_ns for changes in every_change for file in changes.present]
    newest = datetime.fromtimestamp(max(written) / 1e9, UTC).replace(tzinfo=None) if written else None
    before = scalar(con, "SELECT max(newest_data_at) FROM state.sources WHERE source = ?", source.name)
    if before and not brought_news:
        all_read = all(changes.to_read == changes.present for changes in every_change)
        newest = min(before, newest) if newest and all_read else before
    columns = list(OPTIONAL_COLUMNS) if adapter_for(source).lists_stays else filled_columns(con, source)
    columns += [changes.role for changes in every_change if changes.present]
    con.execute("DELETE FROM state.sources WHERE source = ?", [source.name])
    con.execute(
        "INSERT INTO state.sources VALUES (?, ?, ?, ?, ?, ?, NULL, NULL)",
        [source.name, source.language, columns, newest, source.code_system, source.doac_label],
    )
