"""Notes and coded data in one shape: the facts that criteria test, and the records that were searched for them."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from etl.studies.screening.criteria import Criteria
from etl.studies.screening.targets import STATED_ONCE
from etl.studies.screening.tense import with_tense
from etl.text.dates.events import find_times
from etl.text.reader import read_notes
from etl.text.rules import Rules

CATEGORY = pl.Categorical()

# `kind` is a note's language, or the table that a coded record came from. `position` orders the notes of a day.
RECORDS = pl.Schema({"patient_id": pl.String(), "stay_id": pl.String(), "kind": CATEGORY, "recorded": pl.Date()})
FACTS = pl.Schema(
    {
        **RECORDS,
        **dict.fromkeys(["concept", "value", "presence", "subject", "time", "section", "status"], CATEGORY),
        **dict.fromkeys(["note_id", "code", "least_ago", "most_ago"], pl.String()),
        **dict.fromkeys(["position", "start", "end", "year", "month", "day"], pl.Int32()),
        **dict.fromkeys(["number", "lowest", "highest"], pl.Float64()),  # `> 2` is a range; `2` is a range of one.
        "ongoing": pl.Boolean(),
    }
)
UNLESS_SAID = {"presence": "present", "subject": "patient", "ongoing": False}


class Chart(NamedTuple):
    records: pl.DataFrame
    facts: pl.DataFrame


def shaped(rows: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    return rows.select(
        (pl.col(name) if name in rows else pl.lit(UNLESS_SAID.get(name))).cast(kind).alias(name)
        for name, kind in schema.items()
    ).head(rows.height)


def combined(charts: Iterable[Chart]) -> Chart:
    nothing = Chart(pl.DataFrame(schema=RECORDS), pl.DataFrame(schema=FACTS))
    return Chart(*(pl.concat(frames, rechunk=True) for frames in zip(nothing, *charts, strict=True)))


def chart_of_notes(notes: pl.DataFrame, texts: pl.DataFrame, criteria: Criteria, rules: Rules) -> Chart:
    """`texts` has `note_id` and `text`. In `notes`, that id is `text_id`, as several may share a text."""
    reading = read_notes(texts, rules)
    texts = texts.hstack(reading.notes[["language"]])
    wanted = criteria.concepts(criteria.tests())
    windowed = pl.col("concept").is_in(
        criteria.concepts(test for test in criteria.tests() if test.within or test.latest)
    )
    mentions = reading.mentions.filter(pl.col("concept").is_in(set(wanted) - set(STATED_ONCE))).with_columns(
        lowest=pl.when(pl.col("value") == "<").then(float("-inf")).otherwise("number"),
        highest=pl.when(pl.col("value") == ">").then(float("inf")).otherwise("number"),
    )
    found = [
        mentions.filter(~windowed),
        find_times(with_tense(mentions.filter(windowed), texts, rules), texts),
        *(stated(reading.notes, concept) for concept in STATED_ONCE if concept in wanted),
    ]
    readable = reading.notes.filter(pl.col("set_aside").is_null()).select(text_id="note_id", kind="language")
    notes = notes.join(readable, on="text_id")
    facts = [shaped(rows.rename({"note_id": "text_id"}).join(notes, on="text_id"), FACTS) for rows in found]
    return Chart(shaped(notes, RECORDS), pl.concat(facts))


def stated(readings: pl.DataFrame, concept: str) -> pl.DataFrame:
    if concept == "sex":
        return readings.select("note_id", concept=pl.lit(concept), value="sex").drop_nulls()
    lowest, highest = map(pl.col, ("score_min", "score_max") if concept == "score" else (concept, concept))
    return readings.filter(lowest.is_not_null()).select(
        "note_id",
        concept=pl.lit(concept),
        number=pl.when(lowest == highest).then(lowest),
        lowest=lowest,
        highest=highest,
    )
