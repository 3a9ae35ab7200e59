"""Diagnosis and procedure codes as people type them, turned into codes without dots that are parted by spaces."""

from pathlib import Path

import polars as pl

from etl.sources.values import cell, refuse

# A comma inside a code is a decimal comma; before three digits or a letter it parts two codes.
ICD_CODE = (
    r"\b(?:[A-Z]\d[0-9A-Z](?:,\d{1,2}\b|\.?[0-9A-Z]{0,4}\d?\b)|\d{3}(?:[.,]\d{1,2}|\d{0,2})\b|\d{1,2}\.\d{1,2}\b)"
)
NUMBER_IN_A_TITLE = r"\b\pL{2,} +\d+(?:$|[^\d.A-Z])"  # "pneumonie 250 mg" is not diabetes.
# No diagnosis has seven characters and begins with a digit. ICD-10-PCS has no letter I or O.
PROCEDURE_AMONG_DIAGNOSES = r"\b\d[0-9A-HJ-NP-Z]{6}\b"
PROCEDURE_CODE = r"\b\d{1,2}[.,]\d{1,2}\b|\b[A-Z]*\d[0-9A-Z]{2,}\b|\b[A-Z]{1,5}\d[0-9A-Z]?\b"


def diagnoses(path: Path, table: pl.DataFrame, column: str) -> tuple[pl.Series, pl.Series]:
    """Also the procedures that stand among them. Excel drops the zero of 042.8, which would make it heart failure."""
    written = cell(column).str.to_uppercase()
    found = table.select(
        "row",
        is_filled=~written.is_in(["[]", "{}"]),
        procedures=written.str.extract_all(PROCEDURE_AMONG_DIAGNOSES).list.join(" "),
        diagnoses=written.str.replace_all(PROCEDURE_AMONG_DIAGNOSES, ";")
        .str.replace_all(r"\b([A-Z]) (\d\d)", "${1}${2}")
        .str.replace_all(NUMBER_IN_A_TITLE, " ")
        .str.extract_all(ICD_CODE)
        .list.join(" ")
        .str.replace_all(r"(^| )(\d)\.", "${1}00${2}")
        .str.replace_all(r"(^| )(\d\d)\.", "${1}0${2}")
        .str.replace_all(r"[.,]", ""),
    )
    has_none = pl.col("is_filled") & (pl.col("diagnoses") == "") & (pl.col("procedures") == "")
    refuse(path, found, column, has_none, "expected ICD codes such as I48.0, or nothing.")
    return found["diagnoses"].replace("", None), found["procedures"].replace("", None)


def procedures(column: str) -> pl.Expr:
    """A national or local code is kept as well. It matches nothing, and a data check says so."""
    found = cell(column).str.to_uppercase().str.extract_all(PROCEDURE_CODE).list.join(" ")
    return found.str.replace_all(r"(^| )(\d)[.,]", "${1}0${2}").str.replace_all(r"[.,]", "").replace("", None)
