"""Whether AF followed heart surgery in this stay, and not an operation of years ago."""

import polars as pl

from etl.text.dates.events import times_of
from etl.text.dates.phrases import YEAR
from etl.text.frames import is_among

LASTING_TYPES = ("permanent", "chronic", "long_standing")
COURSE_LENGTH = 600  # Characters.

start, section = pl.col("start"), pl.col("section")


def with_postoperative_af(mentions: pl.DataFrame, lower: pl.Series, language: str) -> pl.Series:
    """The notes in which AF was first seen after the operation."""
    affirmed = mentions.filter(presence="present")
    af, operations = affirmed.filter(concept="af"), affirmed.filter(concept="cardiac_surgery")
    operations = operations.filter(is_among(operations["note"], af["note"]))
    # `s/p CABG` is of this stay only where the same sentence calls the AF post-operative.
    beside_af = pl.col("sentence").is_in(af.filter("surgical")["sentence"].implode()) & (section != "history")
    operations = operations.filter((pl.col("time") == "current") | beside_af)
    if operations.is_empty():
        return operations["note"]
    operated = (
        operations.filter(~long_ago(operations, lower, language))
        .group_by("note")
        .agg(operated_at=start.min(), performed_to=pl.col("sentence_end").filter("performed").min())
    )
    surgical = pl.col("surgical") & ((section != "history") | (start > pl.col("operated_at")))
    known = ~surgical & ((pl.col("time") == "past") | pl.col("value").is_in(LASTING_TYPES).fill_null(False))
    # With no word such as `post-operative`, the letter must first name AF soon after it tells of the operation.
    told_next = (start.min() - pl.col("performed_to").first()).is_between(0, COURSE_LENGTH).fill_null(False)
    notes = af.join(operated, on="note").group_by("note").agg(new=~known.any() & (surgical.any() | told_next))
    return notes.filter("new")["note"]


def long_ago(operations: pl.DataFrame, lower: pl.Series, language: str) -> pl.Series:
    """A letter dates its own operation by the day, and within its latest year or the last month of the one before."""
    years = lower.gather(operations["note"]).str.extract_all(rf"\b{YEAR}\b").cast(pl.List(pl.Int32)).list.max()
    year, day, month = pl.col("year"), pl.col("day"), pl.col("month")
    years_back = (pl.lit(years) - year) % 100
    return (
        times_of(operations, lower, language)
        .select(
            pl.any_horizontal(
                year.is_not_null() & day.is_null(),
                years_back > (month == 12).cast(pl.Int32),
                pl.col("least_ago").str.contains("y|[1-9][0-9]*mo"),
            ).fill_null(False)
        )
        .to_series()
    )
