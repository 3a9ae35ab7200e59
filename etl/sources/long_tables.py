"""Diagnoses, procedures, labs and drugs that come beside a hospital's letters, one row a fact."""

from pathlib import Path

import polars as pl

import sql
from etl.settings import Source
from etl.sources import codes, values
from etl.sources.adapter import Understood, insert_rows
from etl.sources.dates import dates, reads_day_first
from etl.sources.lab_results import lab_results
from etl.sources.numbers import NUMBER, measured, plain_digits
from etl.store.warehouse import Connection, registered

KEYS = ["patient_id", "stay_id", "recorded_at"]
AMONG_DIAGNOSES = "diagnoses: "  # Before the file's name, for the procedures that a table of diagnoses holds.
PRINCIPAL = r"^(?:p|h|dp|1|princip.*|prima.*|hoofd.*|main)$"
DAILY_MG = rf"^(?:(?<times>\d) ?(?:x|×|dd) ?)?(?<mg>{NUMBER}) ?(?:mg(?: ?(?:/|per) ?\pL+)?)?$"
NAMES_LISTED = 20
LONGEST_NAME_LISTED = 60


def load_long_table(
    con: Connection, source: Source, role: str, path: Path, table: pl.DataFrame, understood: Understood
) -> None:
    table = with_keys(source, path, table)
    if role == "diagnoses":
        diagnoses, procedures = codes.diagnoses(path, table, "code")
        is_principal = values.cell("diagnosis_type").str.contains(PRINCIPAL)
        rows = table.select(*KEYS, icd_codes=diagnoses, procedure_codes=procedures, is_principal=is_principal)
        insert(con, rows, "core.diagnoses", "core/coded_diagnoses")
        with registered(con, "file_rows", rows):
            file = f"'{AMONG_DIAGNOSES}' || getvariable('file')"
            con.execute(insert_rows("core.procedures", sql.query("core/coded_procedures"), file))
        understood.leave_out("no code", (diagnoses.is_null() & procedures.is_null()).sum())
    elif role == "procedures":
        rows = table.select(*KEYS, procedure_codes=codes.procedures("code"))
        insert(con, rows, "core.procedures", "core/coded_procedures")
        understood.leave_out("no code", rows["procedure_codes"].null_count())
    elif role == "labs":
        rows = lab_results(source, table)
        insert(con, rows.select(*KEYS, "test", "value", "unit"), "core.labs", "sources/labs")
        note_unknown(understood, "unknown test", rows.filter(pl.col("test").is_null())["name"])
        understood.leave_out("no number", (rows["test"].is_not_null() & rows["value"].is_null()).sum())
    else:
        load_drugs(con, role, table, understood)


def with_keys(source: Source, path: Path, table: pl.DataFrame) -> pl.DataFrame:
    day_first = reads_day_first(source, path, table, ["date"])
    table = table.with_columns(
        *(values.ids(path, table, name) for name in ("patient_id", "stay_id")),
        recorded_at=dates(path, table, "date", day_first, source.time_zone),
    )
    for column, key in (("patient_id", "patient_id"), ("date", "recorded_at")):
        is_adrift = pl.col(key).is_null() & pl.col("stay_id").is_null()
        values.refuse(path, table, column, is_adrift, "a row needs a stay_id, or else a patient_id and a date.")
    return table


def load_drugs(con: Connection, role: str, table: pl.DataFrame, understood: Understood) -> None:
    rows = table.select(
        *KEYS, drug=pl.concat_str(values.cell("drug"), values.cell("code"), separator=" ", ignore_nulls=True)
    )
    if role == "discharge_medications":
        dose = plain_digits(values.cell("daily_mg")).str.extract_groups(DAILY_MG)
        daily_mg = table.select(
            measured(dose.struct["mg"]).fill_nan(None) * values.number(dose.struct["times"]).fill_null(1)
        )
        rows = rows.with_columns(daily_mg=daily_mg.to_series())
        understood.cells_unread["daily_mg"] = table["daily_mg"].count() - rows["daily_mg"].count()
    understood.leave_out("no drug", (rows["drug"] == "").sum())
    with registered(con, "file_rows", rows.filter(pl.col("drug") != "")):
        con.execute(insert_rows(f"core.{role}", drugs_query(role)))
        unknown = f"SELECT drug FROM file_rows ANTI JOIN ({sql.query('sources/drugs')}) ON file_rows.drug = written"
        note_unknown(understood, "drug not on our list", con.sql(unknown).pl()["drug"])


def drugs_query(role: str) -> str:
    return f"WITH drugs AS ({sql.query('sources/drugs')}) FROM ({sql.query(f'sources/{role}')})"


def insert(con: Connection, rows: pl.DataFrame, table: str, query: str) -> None:
    with registered(con, "file_rows", rows):
        con.execute(insert_rows(table, sql.query(query)))


def note_unknown(understood: Understood, reason: str, names: pl.Series) -> None:
    """A long cell is not listed: in a shifted column it could be anything, a letter too."""
    understood.leave_out(reason, names.len())
    counts = names.rename("name").filter(names.str.len_chars() <= LONGEST_NAME_LISTED).value_counts()
    understood.unknown_names = dict(counts.sort("count", "name", descending=[True, False]).head(NAMES_LISTED).rows())
