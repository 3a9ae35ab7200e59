"""What each topic is given: the mentions that are about the patient, and ways to sum them up by note."""

from functools import cache

import polars as pl

from etl.text.frames import is_among, spread
from etl.text.stages import Parsed

value, section, presence = pl.col("value"), pl.col("section"), pl.col("presence")
affirmed = presence == "present"


@cache
def about(*concepts: str) -> pl.Expr:
    return pl.col("concept").is_in(concepts)


def currency() -> pl.Expr:
    """Sorts the statement that holds at the end last: the conclusion's, else the last that is not of the past."""
    past = pl.col("placed_in_past")
    weight = pl.when(past).then(0).when(section == "history").then(1).when(section == "conclusion").then(3).otherwise(2)
    return weight.cast(pl.Int64) * 2**32 + pl.col("start")


class Notes:
    """The methods give one row for each of `count` notes, in order."""

    def __init__(self, parsed: Parsed, count: int) -> None:
        self.parsed = parsed
        self.mentions = parsed.mentions.filter(subject="patient")
        self.numbers = pl.int_range(count, dtype=pl.UInt32, eager=True)

    def having(self, **tests: pl.Expr) -> pl.DataFrame:
        """For each test, whether any mention passes it."""
        passed, notes = self.mentions.select(**tests), self.mentions["note"]
        return pl.DataFrame({name: is_among(self.numbers, notes.filter(passed[name])) for name in tests})

    def last(self, mentions: pl.DataFrame, column: str) -> pl.Series:
        """That of each note's last among these mentions."""
        return self.aligned(mentions.select("note", column).filter(pl.col("note").is_last_distinct())).to_series()

    def aligned(self, found: pl.DataFrame) -> pl.DataFrame:
        """From at most one row for each `note`. The others get nulls."""
        return spread(found.drop("note"), found["note"], self.numbers.len())
