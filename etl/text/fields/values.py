"""The measured values that hold at the end."""

import polars as pl

from etl.text.extraction.leading_words import DAILY, VALUES
from etl.text.extraction.moments import EARLIER, HISTORY, LATEST, LEAVING, UNDATED
from etl.text.fields.notes import Notes, about, presence, section, value
from etl.text.sifting import sift

has_number, real = pl.col("number").is_not_null(), presence != "hypothetical"


def value_fields(notes: Notes) -> pl.DataFrame:
    flags = notes.having(creatinine_measured=about("creatinine", "egfr") & (has_number | value.is_not_null()) & real)
    # Without a name or a moment, `62 kg` may as well be an aim or a limit.
    is_firm = ~pl.col("unnamed") | pl.col("moment").is_not_null()
    order = pl.col("order").forward_fill().over(pl.col("note").cast(pl.Int64) * (LEAVING + 1) + pl.col("recency"))
    for name in VALUES:
        ranked = measured(notes, name).sort("recency", is_firm, order, "start")
        flags = flags.with_columns(notes.last(ranked, "number").alias(name))
    pressures = notes.mentions.select("note", "number")[
        sift(notes.mentions, about("systolic_pressure"), has_number & real)
    ]
    return flags.with_columns(systolic_pressure=notes.last(pressures, "number"))


def measured(notes: Notes, test: str) -> pl.DataFrame:
    """The values of one test, each with its `recency`."""
    values = notes.mentions[sift(notes.mentions, about(test) & has_number & real)]
    return values.select("note", "start", "number", "moment", "unnamed", "order", recency=recency())


def recency() -> pl.Expr:
    """The moment that a value's own words give it, but no later than its section allows."""
    concluded = (section == "conclusion") & ~about(*DAILY)  # There, these are as often the worst value as the last.
    advised = section.is_in(["plan", "instructions", "leaflet"])  # There, often a limit to watch for.
    moment = pl.coalesce("moment", pl.when(concluded).then(LATEST).when(advised).then(EARLIER).otherwise(UNDATED))
    # Past the results, what seems history is a heading that was not known.
    after_results = section.is_in(["tests", "course"]).cum_max().over("note")
    limit = (
        pl.when(((section == "history") & ~after_results) | pl.col("placed_in_past"))
        .then(HISTORY)
        .when(section == "complaint")
        .then(EARLIER)
    )
    return (
        pl.when(moment == LEAVING, ~pl.col("placed_in_past")).then(moment).otherwise(pl.min_horizontal(moment, limit))
    )
