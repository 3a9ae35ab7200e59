"""The reasons for a person to check a note's fields."""

import polars as pl

from etl.text.detection.letters import KNOWN_LANGUAGE
from etl.text.fields.notes import Notes
from etl.text.version import LANGUAGES

CONFLICTS = ("af_conflict", "score_conflict", "anticoagulant_conflict")


def review_reasons(given: Notes, fields: pl.DataFrame, notes: pl.DataFrame) -> pl.DataFrame:
    """`needs_review`, and the `review_reasons` joined by commas. `notes` has the `language`, and `also` others."""
    unread = pl.col("also").str.replace_all("|".join(LANGUAGES), "").str.strip_chars() != ""
    doubts = notes.select(other_language=~KNOWN_LANGUAGE | unread).hstack(fields.select(CONFLICTS))
    names = pl.concat_str(
        (pl.when(name).then(pl.lit(name)) for name in doubts.columns), separator=", ", ignore_nulls=True
    )
    return doubts.select(needs_review=names != "", review_reasons=pl.when(names != "").then(names))
