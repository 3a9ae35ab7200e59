"""The measured values that hold at the end."""

import polars as pl

from etl.text.extraction.leading_words import DAILY, VALUES
from etl.text.extraction.moments import EARLIER, HISTORY, LATEST, LEAVING, UNDATED
from etl.text.fields.notes import Notes, about, presence, section, value
from etl.text.sifting import sift

USED = ("note", "concept", "start", "section", "placed_in_past", "number", "moment", "unnamed", "order")

has_number, real = pl.col("number").is_not_null(), presence != "hypothetical"


def value_fields(notes: Notes) -> pl.DataFrame:
    flags = notes.having(creatinine_measured=about("creatinine", "egfr") & (has_number | value.is_not_null()) & real)
    # Without a name or a moment, `62 kg` may as well be an aim or a limit.
    is_firm = ~pl.col("unnamed") | pl.col("moment").is_not_null()
    order = pl.col("order").forward_fill().over("note", "recency")
    for name in VALUES:
        ranked = measured(notes, name).sort("recency", is_firm, order, "start")
        flags = flags.with_columns(notes.last(ranked, "number").alias(name))
    return flags.with_columns(systolic_pressure=notes.last(measured(notes, "systolic_pressure"), "number"))


def measured(notes: Notes, test: str) -> pl.DataFrame:
    """The values of one test, each with its `recency`."""
    values = notes.mentions.select(USED)[sift(notes.mentions, about(test) & has_number & real)]
    return values.with_columns(recency=recency())


def recency() -> pl.Expr:
    """The moment that a value's own words give it, but no later than its section allows."""
    concluded = (section == "conclusion") & ~about(*DAILY)  # There, these are as often the worst value as the last.
    advised = section.is_in(["plan", "instructions", "leaflet"])  # There, often a limit to watch for.
    moment = pl.coalesce("moment", pl.when(concluded).then(LATEST).when(advised).then(EARLIER).otherwise(UNDATED))
    # Past the results, what seems history is a heading that was not known.
    after_results = pl.when(section.is_in(["tests", "course"])).then("note").forward_fill().eq_missing(pl.col("note"))
    limit = (
        pl.when(((section == "history") & ~after_results) | pl.col("placed_in_past"))
        .then(HISTORY)
        .when(section == "complaint")
        .then(EARLIER)
    )
    return (
        pl.when(moment == LEAVING, ~pl.col("placed_in_past")).then(moment).otherwise(pl.min_horizontal(moment, limit))
    )
