"""What a load takes away: rows of a table, or a column that used to be filled."""

from typing import NamedTuple

import polars as pl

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


class Volume(NamedTuple):
    before: int
    after: int
    left: int  # Of those before. A file that holds only the latest results is as long as ever.


def rows_by_owner(con: Connection, role: str) -> pl.DataFrame:
    """How many rows were kept for each stay or patient, so that a renamed test counts as a lost one."""
    owner = "patient_id" if role == "patients" else "coalesce(stay_id, patient_id)"
    files = "SELECT file FROM state.files WHERE source = getvariable('source') AND role = ?"
    query = f"SELECT {owner} AS owner, count(*) AS size FROM {TABLES[role]} WHERE source = getvariable('source')"
    return con.sql(f"{query} AND file IN ({files}) GROUP BY ALL", params=[role]).pl()


def volume(before: pl.DataFrame, after: pl.DataFrame) -> Volume:
    left = before.join(after, on="owner", nulls_equal=True).select(pl.min_horizontal("size", "size_right").sum())
    return Volume(int(before["size"].sum()), int(after["size"].sum()), left.item())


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
