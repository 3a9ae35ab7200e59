"""The reasons for a person to check a note's fields."""

import polars as pl

from etl.text.detection.letters import KNOWN_LANGUAGE
from etl.text.doubts.evidence import contradictions, unclear_drugs, unclear_values
from etl.text.doubts.opinion import disputed_fields
from etl.text.doubts.unread import unread_values
from etl.text.fields.notes import Notes
from etl.text.version import LANGUAGES

EVIDENCE = (contradictions, unread_values, unclear_drugs, unclear_values)


def review_reasons(given: Notes, fields: pl.DataFrame, claims: pl.DataFrame, notes: pl.DataFrame) -> pl.DataFrame:
    """`needs_review`, and the `review_reasons` joined by commas. `notes` has the `language`, and `also` others."""
    unread = pl.col("also").str.replace_all("|".join(LANGUAGES), "").str.strip_chars() != ""
    doubts = notes.select(other_language=~KNOWN_LANGUAGE | unread)
    doubts = doubts.hstack([column for kind in EVIDENCE for column in kind(given, fields)]).with_row_index("note")
    reasons = pl.concat(
        [
            doubts.unpivot(index="note", variable_name="reason").filter("value").drop("value"),
            given.parsed.unread.select("note", reason=pl.format("{}_unread", "structure")),
            disputed_fields(claims, given.parsed).select("note", reason=pl.format("{}_disputed", "field")),
        ]
    )
    joined = reasons.group_by("note").agg(pl.col("reason").unique().sort().str.join(", "))
    return given.aligned(joined).select(needs_review=pl.col("reason").is_not_null(), review_reasons="reason")
