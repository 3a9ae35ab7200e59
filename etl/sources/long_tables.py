"""Coded diagnoses, labs and medications that come beside a hospital's letters, one row a fact."""

from pathlib import Path

import polars as pl

from etl.settings import Source
from etl.sources import values
from etl.sources.dates import dates
from etl.sources.headers import Columns
from etl.sources.letter_columns import reads_day_first
from etl.sources.notes_table import USUAL_HEADERS, refuse_blanks
from etl.sources.tables import read_batches

KEYS: Columns = {
    "patient_id": (*USUAL_HEADERS["patient_id"], "patient", "paciente"),
    "date": ("datum", "fecha", "diagnosedatum", "afnamedatum", "startdatum"),
    "stay_id": USUAL_HEADERS["stay_id"],
}
FACTS: dict[str, Columns] = {
    "diagnoses": {"code": ("código", *USUAL_HEADERS["icd_codes"], "icd_codes")},
    "labs": {
        "test": ("bepaling", "analyse", "prueba"),
        "value": ("result", "waarde", "resultaat", "uitslag", "valor", "resultado"),
        "unit": ("units", "eenheid", "unidad", "unidades"),
    },
    "medications": {"drug": ("medication", "atc", "code", "geneesmiddel", "medicatie", "fármaco", "medicamento")},
}
UNIT_SPELLINGS = {
    " ": "",
    "[µμ]": "u",
    r"/1[.,]73.*": "",
    r"^[x×*]?(?:10[\^*e]?9/l|10⁹/l|(?:10[\^*e]?3|10³|1000)/(?:ul|mm3))$": "k/ul",
    "^me/l$": "mu/l",
}
OPTIONAL = ("stay_id", "unit")


def long_table_rows(source: Source, role: str, path: Path) -> pl.DataFrame:
    columns = {**KEYS, **FACTS[role]}
    table = pl.concat(
        read_batches(path, columns, [name for name in columns if name not in OPTIONAL], source.encoding),
        how="diagonal",
    )
    table = table.with_columns(pl.lit(None, pl.String).alias(name) for name in columns if name not in table.columns)
    table = table.with_columns(values.ids(path, table, name) for name in ("patient_id", "stay_id"))
    refuse_blanks(path, table, "patient_id")
    table = table.with_columns(recorded_at=dates(path, table, "date", reads_day_first(source, path, table, ["date"])))
    undated = pl.col("recorded_at").is_null() & pl.col("stay_id").is_null()
    values.refuse(path, table, "date", undated, "a row needs a date or a stay_id, or it cannot be placed in time.")
    if role == "diagnoses":
        return table.with_columns(icd_codes=values.codes(path, table, "code"))
    if role == "labs":
        # Results such as "haemolysed" are no measurement; "<5" is taken at its bound.
        return table.with_columns(
            value=values.number(pl.col("value").str.strip_chars_start("<>=≤≥ ")), unit=usual_unit()
        )
    return table


def usual_unit() -> pl.Expr:
    unit = values.cell("unit")
    for spelling, usual in UNIT_SPELLINGS.items():
        unit = unit.str.replace_all(spelling, usual)
    return unit
