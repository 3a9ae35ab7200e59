"""Labelled notes from a user's table."""

from pathlib import Path

import polars as pl

from etl.errors import UserError
from etl.progress import log
from etl.sources import values
from etl.sources.column_names import USUAL_HEADERS
from etl.sources.dates import dates, infer_day_first
from etl.sources.formats.batches import cells_as_text
from etl.sources.headers import MissingColumn
from etl.sources.notes_table import tables_at
from etl.sources.tables import read_batches
from models.score_labels import NO_SCORE, parse_score_labels
from models.seen import ANY_SOURCE

DATES = ["discharge_date", "note_date", "admission_date"]
OPTIONAL = ["note_id", "patient_id", "stay_id", "department", *DATES]
NO_LABEL = ["na", "n/a", "#n/a", "#n/b", "nan", "null", "\\n"]
LONGEST_LABEL = 80


def read_labelled_file(
    path: Path, task: str, language: str, label_column: str | None = None, text_column: str | None = None
) -> pl.DataFrame:
    if not (files := tables_at(path)):
        raise UserError(f"{path}: training needs a table with a text and a label on each row: CSV, xlsx or Parquet.")
    usual_labels = (task, f"{task}_label", *(USUAL_HEADERS["af_label"] if task == "af" else ()), "label")
    # A column is called by the header that the user gave, so that messages name it.
    text, label = text_column or "text", label_column or task
    columns = {name: USUAL_HEADERS[name] for name in OPTIONAL}
    columns |= {"text": (text, "text") if text_column else USUAL_HEADERS["text"]}
    columns |= {label: () if label_column else usual_labels}
    if label == "text":
        raise UserError(f"{path}: the text cannot be its own label. Name the labels' column with --label-column.")
    tables = []
    for file in files:
        try:
            table = pl.concat(map(_as_text, read_batches(file, columns, ("text", label))))
        except MissingColumn as missing:
            option = "--text-column" if missing.column == "text" else "--label-column"
            raise UserError(f"{missing.cause}\nName that column with {option}.") from None
        table = table.with_columns(pl.lit(None, pl.String).alias(name) for name in OPTIONAL if name not in table)
        tables.append(_examples(file, table, _labels(file, table, label, task), language))
    labelled = pl.concat(tables)
    return labelled.with_columns(
        note_id=pl.coalesce("note_id", (pl.int_range(pl.len()) + 1).cast(pl.String)),
        label=_one_spelling(labelled["label"]) if task not in ("af", "score") else pl.col("label"),
    )


def _as_text(batch: pl.DataFrame) -> pl.DataFrame:
    return batch.with_columns(cells_as_text(batch.select("text"))["text"])


def _examples(path: Path, table: pl.DataFrame, labels: pl.Series, language: str) -> pl.DataFrame:
    try:
        day_first = language != "en" or infer_day_first(path, table, DATES)
    except UserError:
        raise UserError(f"{path}: its dates could be day first or month first. Write them as 2021-12-31.") from None
    known = [pl.when(values.cell(name).is_not_null()).then(name) for name in ("patient_id", "stay_id", "note_id")]
    return table.select(
        "note_id",
        pl.col("text").fill_null(""),
        "department",
        label=labels,
        source=pl.lit(ANY_SOURCE),
        patient_id=pl.coalesce(known),
        date=pl.coalesce(dates(path, table, name, day_first) for name in DATES).dt.date(),
        cardiology=pl.lit(None, pl.Boolean),
    )


def _labels(path: Path, table: pl.DataFrame, column: str, task: str) -> pl.Series:
    if task == "af":
        return values.flags(path, table, column).cast(pl.String)
    written: pl.Expr = pl.when(~pl.col(column).str.to_lowercase().is_in(NO_LABEL)).then(column)
    if task != "score":
        too_long = written.str.len_chars() > LONGEST_LABEL
        values.refuse(path, table, column, too_long, f"expected a label of at most {LONGEST_LABEL} characters.")
        written = written.str.to_lowercase() if task == "af_type" else written
        return table.select(written.str.normalize("NFC").str.replace(r"^(-?\d+)[.,]0+$", "$1")).to_series()
    score = parse_score_labels(written)
    values.refuse(path, table, column, written.is_not_null() & score.is_null(), "expected a score: 4, >2, <2 or none.")
    scores = table.select(score).to_series()
    if scores.has_nulls() and NO_SCORE not in scores:
        log.info("%s: no label says `%s`, so an empty one means that the note states no score", path, NO_SCORE)
        return scores.fill_null(NO_SCORE)
    return scores


def _one_spelling(labels: pl.Series) -> pl.Series:
    """Yes and no, however written, become true and false. Other labels that differ only in case become one."""
    lower = labels.str.to_lowercase()
    if lower.is_in(list(values.FLAGS)).all():
        return lower.replace_strict(values.FLAGS, default=None, return_dtype=pl.Boolean).cast(pl.String)
    return labels.to_frame("label").select(pl.col("label").max().over(lower)).to_series()
