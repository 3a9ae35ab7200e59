"""Drugs that are named in one breath share what is said of one of them."""

import polars as pl

from etl.text.assertion.distances import word_number
from etl.text.assertion.scopes import answer
from etl.text.extraction.drug_lines import says
from etl.text.extraction.drugs import (
    dosed,
    listed,
    oral,
    said,
)
from etl.text.rules import Rules

NOT_PRESCRIBED = ("single_dose", "named_in_passing", "never_prescribed")
SAID_OF_BOTH = (
    *(*NOT_PRESCRIBED, "until_anticoagulated"),
    *("ended_further_on", "left_off_further_on", "ended_past_an_aside", "subject_is_ended", "stopped_past_an_aside"),
)


def inherit_along_list(drugs: pl.DataFrame) -> pl.DataFrame:
    """What is said of the first serves all: `has tried sotalol, flecainide`, `bleeds on warfarin and on apixaban`."""
    gap = pl.col("first") - pl.col("last").shift()
    follows = (said.is_null() & (gap <= 4)) | (said.eq_missing("described") & (gap <= 5))
    joined = (follows & ~dosed).fill_null(False)
    first = pl.when(~joined).then(said.fill_null(answer("active"))).forward_fill()
    shared = first.is_in(["harmed", "earlier", "considered"]) | (said.is_null() & (first == "allergy"))
    shared &= (first == "harmed") | said.is_null() | (gap <= 3)
    shared |= (first == "refused") & (pl.col("value").shift() == "anticoagulant")
    shared |= said.is_null() & (pl.col("rule").shift() == "stop") & (pl.col("rule").shift(-1) == "stop_list")
    shared |= said.is_null() & (pl.col("rule").shift() == "avoid_list")
    return drugs.with_columns(said=pl.when(joined & shared).then(first).otherwise(said))


def inherit_from_next(drugs: pl.DataFrame) -> pl.DataFrame:
    """In `aspirin and ticagrelor, given in the ambulance, were not continued`, the end of the sentence serves both."""
    is_paired = (
        (said.is_null() | (pl.col("cue_at") == pl.col("cue_at").shift(-1)))
        & ~dosed
        & ~(listed & (word_number() == 1))
        & (pl.col("first").shift(-1) - pl.col("last") <= 3)
    )
    by_line = pl.col("rule").is_in(SAID_OF_BOTH)
    is_second = said.is_null() & (pl.col("first") - pl.col("last").shift() <= 3)
    verdict = pl.col("said", "rule")
    is_next = (said.is_null() | (pl.col("cue_at") == pl.col("cue_at").shift())) & ~dosed & ~listed & ~oral
    is_next = (is_next & (pl.col("first") - pl.col("last").shift() <= 3)).fill_null(False)
    head = pl.when(~is_next).then(pl.row_index()).forward_fill()
    source = pl.when(pl.col("rule").is_in(NOT_PRESCRIBED).gather(head)).then(head).otherwise(pl.row_index())
    drugs = drugs.with_columns(drugs.select(verdict)[drugs.select(source).to_series()])
    return drugs.with_columns(
        pl.when(is_paired & by_line.shift(-1))
        .then(verdict.shift(-1))
        .when(is_second & pl.col("rule").shift().is_in(["stopped_some_words_before", "stopped_likewise"]))
        .then(verdict.shift())
        .otherwise(verdict)
    )


def inherit_from_class(drugs: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """In `no anticoagulation with warfarin`, what is said of the class is said of the drug."""
    joins = says(rf"^ ?(?:[(:]|(?:\w+ )?{rules.words('by_means_of')}) ?$", "line") & pl.col("is_named")
    inherited = pl.when(joins).then(said.fill_null(answer("active"))).shift()
    return drugs.with_columns(said.fill_null(inherited))
