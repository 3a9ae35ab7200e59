"""Deleting forgotten patients from every table that has a source and a patient's or a stay's id."""

import polars as pl

from etl.store.forgotten import ANY_SOURCE, Forgotten, add_forgotten, read_forgotten
from etl.store.letters import letter_index, sweep
from etl.store.warehouse import Connection, registered
from etl.workspace import Workspace

IDS = ("patient_id", "stay_id")
LETTERS = "loaded.letters"
# An export may give an erased patient's stay or letter number to someone else, so the patient's id decides where a
# row has one. But the same letter in the same stay is the same patient, under a new number.
THEIRS = "if({patient_id} IS NULL, {stay_id} IN (FROM their_stays), {patient_id} IN (FROM their_patients))"
THEIR_LETTER = "coalesce(stay_id, note_id) || '/' || text_hash"
# A document that is a stay of its own has its file's id.
OF_A_DOCUMENT = (
    "DELETE FROM state.files WHERE source = ? AND file IN (FROM their_stays)",
    "UPDATE state.data_checks SET detail = NULL "
    "WHERE source = ? AND split_part(detail, ', row', 1) IN (FROM their_stays)",
)


def tables_with_ids(con: Connection, with_mart: bool) -> dict[str, dict[str, str]]:
    """For each table, what gives a row's patient and stay. A letter without a stay is a stay of its own."""
    query = """
        SELECT schema_name || '.' || table_name, list(column_name) AS names FROM duckdb_columns()
        WHERE database_name = current_database() AND table_oid IN (SELECT table_oid FROM duckdb_tables())
            AND (? OR schema_name <> 'mart')
        GROUP BY ALL HAVING 'source' IN names AND list_has_any(names, ?)
    """
    tables = {
        table: {name: name if name in columns else "NULL::VARCHAR" for name in IDS}
        for table, columns in con.execute(query, [with_mart, list(IDS)]).fetchall()
    }
    return tables | {LETTERS: {"patient_id": "patient_id", "stay_id": "coalesce(stay_id, note_id)"}}


def ids_in(con: Connection, source: str, with_mart: bool = True) -> pl.DataFrame:
    """Each pair of a patient and a stay, and whether an input gave it."""
    selects = (
        "SELECT {patient_id} AS patient_id, {stay_id} AS stay_id, ".format(**ids)
        + f"{table.startswith('loaded.')} AS given FROM {table} WHERE source = $source"
        for table, ids in tables_with_ids(con, with_mart).items()
    )
    return con.sql(" UNION ".join(selects), params={"source": source}).pl()


def held(con: Connection, forgotten: Forgotten, source: str, kind: str, values: pl.Series) -> pl.Series:
    """Those of the values that are forgotten: `Forgotten.holds`, for many at once."""
    query = "FROM ids WHERE sha256($key || sha256($prefix || id)) IN (FROM hashes)"
    with (
        registered(con, "ids", values.drop_nulls().unique().to_frame("id")),
        registered(con, "hashes", pl.DataFrame({"hash": list(forgotten.hashes)})),
    ):
        return con.sql(query, params={"key": forgotten.key, "prefix": f"{source}/{kind}/"}).pl()["id"]


def their_ids(con: Connection, forgotten: Forgotten, source: str, ids: pl.DataFrame) -> tuple[list[str], list[str]]:
    """The forgotten patients among `ids`, and their stays."""
    patient, stay = pl.col("patient_id"), pl.col("stay_id")
    query = f"SELECT patient_id, {THEIR_LETTER} AS letter FROM {LETTERS} WHERE source = ? AND patient_id IS NOT NULL"
    letters = con.sql(query, params=[source]).pl()
    renumbered = letters.filter(
        pl.col("letter").is_in(held(con, forgotten, source, "letter", letters["letter"]).to_list())
    )
    patients = {*held(con, forgotten, source, "patient_id", ids["patient_id"]), *renumbered["patient_id"]}
    reused = ids.filter("given", ~patient.is_in(patients))["stay_id"]
    stays = set(held(con, forgotten, source, "stay_id", ids["stay_id"])) - set(reused)
    stays |= set(ids.filter(patient.is_in(patients), stay.is_not_null())["stay_id"])
    return sorted(patients), sorted(stays)


def erase_forgotten(con: Connection, workspace: Workspace, source: str, with_mart: bool = False) -> None:
    """Delete their rows and their texts. New stays are remembered first, as a later row may name only the stay.

    A load can leave the mart alone, which is large and about to be built again.
    """
    forgotten = read_forgotten(workspace)
    if not forgotten.hashes:
        return
    patients, stays = their_ids(con, forgotten, source, ids_in(con, source, with_mart))
    tables = tables_with_ids(con, with_mart)
    with (
        registered(con, "their_patients", pl.Series("id", patients, pl.String).to_frame()),
        registered(con, "their_stays", pl.Series("id", stays, pl.String).to_frame()),
    ):
        query = f"SELECT {THEIR_LETTER} AS letter, text_hash FROM {LETTERS} WHERE source = ? AND {THEIRS}"
        letters = con.sql(query.format(**tables[LETTERS]), params=[source]).pl().drop_nulls()
        add_forgotten(workspace, source, {"patient_id": patients, "stay_id": stays, "letter": letters["letter"]})
        add_forgotten(workspace, ANY_SOURCE, {"text": letters["text_hash"]})
        for statement in OF_A_DOCUMENT:
            con.execute(statement, [source])
        for table, ids in tables.items():
            con.execute(f"DELETE FROM {table} WHERE source = ? AND {THEIRS.format(**ids)}", [source])
    erase_texts(con, workspace)


def erase_texts(con: Connection, workspace: Workspace) -> None:
    """But for those that another patient's letter shares."""
    index, in_use = letter_index(workspace), con.sql(f"SELECT DISTINCT text_hash FROM {LETTERS}").pl()
    unused = index.join(in_use, on="text_hash", how="anti")["text_hash"]
    theirs = held(con, read_forgotten(workspace), ANY_SOURCE, "text", unused).to_list()
    sweep(workspace, index, index.filter(~pl.col("text_hash").is_in(theirs)), dead_share=0)
