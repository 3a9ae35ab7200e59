"""Notes and coded data in one shape: the facts that criteria test, and the records that were searched for them."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from etl.studies.screening.criteria import Criteria
from etl.studies.screening.targets import STATED_ONCE
from etl.text.dates.events import REACH, find_times
from etl.text.dates.phrases import wording
from etl.text.reader import read_notes
from etl.text.rules import Rules
from etl.text.version import LANGUAGES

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
        find_times(with_event_time(mentions.filter(windowed), texts, rules), texts),
        *(stated(reading.notes, concept) for concept in STATED_ONCE if concept in wanted),
    ]
    readable = reading.notes.filter(pl.col("set_aside").is_null()).select(text_id="note_id", kind="language")
    notes = notes.join(readable, on="text_id")
    facts = [shaped(rows.rename({"note_id": "text_id"}).join(notes, on="text_id"), FACTS) for rows in found]
    return Chart(shaped(notes, RECORDS), pl.concat(facts))


def with_event_time(mentions: pl.DataFrame, texts: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """An infarct or a stroke that is only listed or referred to (`HTN, MI, gout`, `his MI`) is of an unknown time."""
    library = rules.library
    can_be_old = [
        name for name in library.concepts if any(library.concepts[each].history for each in library.family(name))
    ]
    rows = mentions.join(texts.select("note_id", "text", "language"), on="note_id", how="left", maintain_order="left")
    start, text = pl.col("start").cast(pl.Int64), pl.when(pl.col("concept").is_in(can_be_old)).then("text")
    before, after = text.str.slice((start - REACH).clip(0), start.clip(upper_bound=REACH)), text.str.slice("end", 6)
    in_a_row = before.str.contains(r"(?:,|:| -) *$") & after.str.contains(r"^ *,") | (
        before.str.contains(r", *$") & after.str.contains(r"^ *(?:[.;\r\n]|$)")
    )
    # The first line under a heading or a date may be the reason for the stay.
    on_a_line = before.str.contains(r"[^:\s\d]\s*\n *(?:[-*•]|\d+[.)])? *$") & after.str.contains(r"^[ .]*(?:[\r\n]|$)")

    def follows(key: str, gap: str) -> pl.Expr:
        return pl.any_horizontal(
            (pl.col("language") == language) & before.str.contains(rf"(?i)\b(?:{wording(language)[key]}){gap}$")
            for language in LANGUAGES
        )

    counted = after.str.contains(r"^s? ?x ?\d")
    time = (
        pl.when(in_a_row | on_a_line | counted | follows("referred_to", "[ -]?"))
        .then(pl.lit("past"))
        .when(pl.col("section").eq_missing("history") & follows("presenting", r"\b[^.;\n]*"))
        .then(pl.lit("current"))
    )
    return rows.with_columns(time=time.otherwise("time")).drop("text", "language")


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
