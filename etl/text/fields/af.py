"""Whether the patient has AF, and of what type."""

import polars as pl

from etl.text.extraction.af import FLUTTERS
from etl.text.fields.notes import Notes, about, affirmed, currency, presence, section, value
from etl.text.frames import is_among

AF_TYPES = {
    "paroxysmal": "paroxysmal",
    "persistent": "persistent",
    "long_standing": "persistent",
    "permanent": "permanent",
    "chronic": "permanent",
}
SUBTYPES = ("long_standing", "chronic", "typical", "atypical")


def af_fields(notes: Notes) -> pl.DataFrame:
    af = about("af")
    flags = notes.having(af=af & affirmed, doubted=af & (presence == "uncertain"))
    return flags.hstack(notes.aligned(af_statements(notes.mentions))).select(
        "af",
        "af_type",
        "af_subtype",
        af_uncertain=pl.col("doubted") & ~pl.col("af"),
        af_conflict=pl.col("af_conflict").fill_null(False),
        af_postoperative=is_among(notes.numbers, notes.parsed.postoperative_af),
    )


def af_statements(mentions: pl.DataFrame) -> pl.DataFrame:
    af = mentions.filter(about("af") | (about("af_type") & affirmed)).sort(currency())
    typed, start = affirmed & value.is_in(list(AF_TYPES)), pl.col("start")
    # A list of diagnoses at the top gives way to the later decision to accept the AF.
    accepted = about("af_type") & (value == "permanent") & (pl.col("time") == "current")
    ends_accepted = (accepted & (start == start.filter(typed).max())).any()
    kind = pl.when(ends_accepted).then(pl.lit("permanent")).otherwise(value.filter(typed).last())
    flutter_only = value.filter(affirmed & about("af")).is_in(FLUTTERS).fill_null(False).all()
    flutter = value.filter(affirmed & value.is_in(SUBTYPES)).last()
    in_past = pl.col("time") == "past"
    denied = (
        (presence == "absent")
        & ~pl.col("observed")
        & ~section.is_in(["tests", "exam"])
        & ~value.is_in(FLUTTERS).fill_null(False)
    )
    notes = af.group_by("note").agg(
        found=(affirmed & about("af")).any(),
        kind=kind,
        flutter_only=flutter_only,
        flutter=flutter,
        # `No history of AF` fits a new diagnosis, and contradicts only an old one.
        af_conflict=(denied & ~in_past).any() | ((denied & in_past).any() & (affirmed & in_past).any()),
    )
    subtype = pl.when("flutter_only").then("flutter").otherwise("kind")
    return notes.filter("found").select(
        "note",
        "af_conflict",
        af_type=pl.when("flutter_only")
        .then(pl.lit("flutter"))
        .otherwise(pl.col("kind").replace(AF_TYPES).fill_null("unspecified")),
        af_subtype=pl.when(subtype.is_in(SUBTYPES)).then(subtype),
    )
