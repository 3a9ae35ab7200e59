"""The measured values that hold at the end."""

import polars as pl

from etl.text.extraction.leading_words import DAILY, VALUES
from etl.text.extraction.moments import EARLIER, HISTORY, LATEST, LEAVING, UNDATED
from etl.text.fields.notes import Notes, about, presence, section, value


def value_fields(notes: Notes) -> pl.DataFrame:
    has_number, real = pl.col("number").is_not_null(), presence != "hypothetical"
    flags = notes.having(creatinine_measured=about("creatinine", "egfr") & (has_number | value.is_not_null()) & real)
    measured = notes.mentions.filter(about(*VALUES), has_number, real)
    measured = measured.with_columns(recency=recency())
    # Without a name or a moment, `62 kg` may as well be an aim or a limit.
    measured = measured.sort(
        "recency",
        ~pl.col("unnamed") | pl.col("moment").is_not_null(),
        pl.col("order").forward_fill().over("note", "concept", "recency"),
        "start",
    )
    latest = {name: pl.col("number").filter(about(name)).last() for name in VALUES}
    pressures = notes.mentions.filter(about("systolic_pressure"), has_number, real)
    last_pressure = pressures.group_by("note").agg(systolic_pressure=pl.col("number").last())
    return flags.hstack(notes.aligned(measured.group_by("note").agg(**latest))).hstack(notes.aligned(last_pressure))


def recency() -> pl.Expr:
    """The moment that a value's own words give it, but no later than its section allows."""
    concluded = (section == "conclusion") & ~about(*DAILY)  # There, these are as often the worst value as the last.
    advised = section.is_in(["plan", "instructions", "leaflet"])  # There, often a limit to watch for.
    moment = pl.coalesce("moment", pl.when(concluded).then(LATEST).when(advised).then(EARLIER).otherwise(UNDATED))
    # Past the results, what seems history is a heading that was not known.
    after_results = section.is_in(["tests", "course"]).cum_max().over("note", "concept")
    limit = (
        pl.when(((section == "history") & ~after_results) | pl.col("placed_in_past"))
        .then(HISTORY)
        .when(section == "complaint")
        .then(EARLIER)
    )
    return (
        pl.when(moment == LEAVING, ~pl.col("placed_in_past")).then(moment).otherwise(pl.min_horizontal(moment, limit))
    )
