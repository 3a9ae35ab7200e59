"""A hospital's own export, one row a letter: Jessa's, or any other."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from etl.errors import UserError
from etl.settings import Source
from etl.sources import values
from etl.sources.dates import dates, infer_day_first
from etl.sources.headers import Columns, MissingColumn, plain
from etl.sources.notes_table import USUAL_HEADERS, refuse_blanks
from etl.sources.tables import read_batches

IDS = ["note_id", "stay_id", "patient_id"]
DATES = ["admission_date", "discharge_date", "note_date", "birth_date"]


def export_columns(source: Source) -> Columns:
    """The usual headers, but for those that afqi.toml gives to another column. An empty name turns a column off."""
    usual = dict(USUAL_HEADERS)
    if source.name == "jessa":  # Anywhere else, a label could be about anything.
        usual["af_label"] = (*usual["af_label"], "label")
    taken = {plain(header) for header in source.columns.values()}
    free = {
        column: [header for header in headers if plain(header) not in taken]
        for column, headers in usual.items()
        if column not in source.columns and plain(column) not in taken
    }
    return free | {column: (header, column) for column, header in source.columns.items() if header}


def export_batches(source: Source, path: Path) -> Iterator[pl.DataFrame]:
    named: dict[str, str] = {column: header for column, header in source.columns.items() if header}
    try:
        yield from read_batches(path, {"text": (), **export_columns(source)}, ("text", *named), source.encoding)
    except MissingColumn as missing:
        setting = f"[sources.{source.name}.columns]"
        cure = (
            f'afqi.toml, under {setting}, says {missing.column} = "{named[missing.column]}". Correct it.'
            if missing.column in named
            else f'Name it in afqi.toml, under {setting}: {missing.column} = "its header"'
        )
        raise UserError(f"{missing.cause}\n{cure}") from None


def reads_day_first(source: Source, path: Path, table: pl.DataFrame, columns: list[str]) -> bool:
    if source.day_first is not None:
        return source.day_first
    return source.language != "en" or infer_day_first(path, table, columns)


def letter_rows(source: Source, path: Path, table: pl.DataFrame) -> pl.DataFrame:
    """One file's columns, all but the text, as rows of `loaded.letters`. Birth dates become ages and are not kept."""
    table = table.with_columns(
        pl.lit(None, pl.String).alias(name) for name in USUAL_HEADERS if name not in table.columns
    )
    table = table.with_columns(values.ids(path, table, name) for name in IDS)
    has_own_ids = table["note_id"].is_not_null().any()
    if has_own_ids:
        refuse_blanks(path, table, "note_id")
    day_first = reads_day_first(source, path, table, DATES)
    table = table.with_columns(
        admitted_at=dates(path, table, "admission_date", day_first),
        discharged_at=dates(path, table, "discharge_date", day_first),
        written_at=dates(path, table, "note_date", day_first),
    )
    stay_date = pl.coalesce("admitted_at", "discharged_at", "written_at")
    table = table.with_columns(born=dates(path, table, "birth_date", day_first, stay_date.dt.year()))
    return table.select(
        "text_hash",
        "admitted_at",
        "discharged_at",
        "written_at",
        *IDS,
        department=pl.when(values.cell("department").is_not_null()).then(pl.col("department").str.normalize("NFC")),
        row_number="row",
        has_own_id=pl.lit(has_own_ids),
        age=pl.coalesce(values.ages(path, table, "age"), years_between(pl.col("born"), stay_date)),
        sex=values.sexes(path, table, "sex", source.language, source.m_is_female),
        died=values.flags(path, table, "died"),
        af_label=values.flags(path, table, "af_label"),
        icd_codes=values.codes(path, table, "icd_codes"),
    )


def years_between(born: pl.Expr, day: pl.Expr) -> pl.Expr:
    before_birthday = day.dt.strftime("%m%d") < born.dt.strftime("%m%d")
    return day.dt.year() - born.dt.year() - before_birthday.cast(pl.Int32)
