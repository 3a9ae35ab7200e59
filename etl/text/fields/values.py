"""The measured values that hold at the end."""

import polars as pl

from etl.text.fields.notes import Notes, about, currency, presence, value

VALUES = ("lvef", "la_size", "creatinine", "hba1c")


def value_fields(notes: Notes) -> pl.DataFrame:
    has_number, real = pl.col("number").is_not_null(), presence != "hypothetical"
    flags = notes.having(creatinine_measured=about("creatinine", "egfr") & (has_number | value.is_not_null()) & real)
    measured = notes.mentions.filter(about(*VALUES), has_number, real).sort(currency())
    latest = {name: pl.col("number").filter(about(name)).last() for name in VALUES}
    return flags.hstack(notes.aligned(measured.group_by("note").agg(**latest)))
