"""What a load takes away: rows of a table, or a column that used to be filled."""

from etl.sources.changes import Changes
from etl.store.warehouse import Connection, get_meta, set_meta

TABLES = {
    **{role: f"loaded.{role}" for role in ("stays", "patients", "admissions", "services")},
    **{role: f"core.{role}" for role in ("diagnoses", "procedures", "labs", "medications", "discharge_medications")},
    "weights": "core.labs",
}
OF_A_STAY = {
    "patient_id": "patient_id",
    "admission_date": "admitted_at",
    **{name: name for name in ("age", "sex", "department")},
}
# Codes and labels are not among these: they are filled months later.
WATCHED = {
    "letters": OF_A_STAY
    | {"note_id": "nullif(has_own_id, false)", "discharge_date": "coalesce(discharged_at, written_at)"}
    | {name: name for name in ("stay_id", "note_type", "note_status")},
    "stays": OF_A_STAY | {"discharge_date": "discharged_at", "died": "died"},
    "discharge_medications": {"daily_mg": "daily_mg"},
}
FEWEST_ROWS_TO_MISS_A_COLUMN = 20


def rows_by_role(con: Connection) -> dict[str, int]:
    """The rows that were kept of each table's files, so that a renamed test counts as a lost one."""
    counts = (
        f"SELECT '{role}', count(*) FROM {table} WHERE source = getvariable('source') AND file IN "
        f"(SELECT file FROM state.files WHERE source = getvariable('source') AND role = '{role}')"
        for role, table in TABLES.items()
    )
    return dict(con.execute(" UNION ALL ".join(counts)).fetchall())


def columns_kept(con: Connection, source: str, changes: Changes, afresh: bool) -> dict[str, bool]:
    """For each column that the last load filled, whether this one does. A renamed header would pass unseen."""
    watched, files = WATCHED.get(changes.role), [file.name for file in changes.to_read]
    if not watched or not files:
        return {}
    is_letters = changes.role == "letters"
    table = "(FROM loaded.letters WHERE NOT retired)" if is_letters else TABLES[changes.role]
    counts = ", ".join(f"count({value})" for value in watched.values())
    query = f"SELECT count(*), {counts} FROM {table} WHERE source = ? AND file IN (SELECT unnest(?))"
    [(rows, *filled_rows)] = con.execute(query, [source, files]).fetchall()
    key = f"columns_of_{source}" + ("" if is_letters else f"/{changes.role}")
    if afresh:
        set_meta(con, key, "")
    if rows < FEWEST_ROWS_TO_MISS_A_COLUMN:
        return {}
    filled = [name for name, count in zip(watched, filled_rows, strict=True) if count]
    before = (get_meta(con, key) or "").split()
    set_meta(con, key, " ".join(filled))
    return {name if is_letters else f"{changes.role}, {name}": name in filled for name in before if name in watched}
