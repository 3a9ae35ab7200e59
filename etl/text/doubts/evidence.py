"""Kinds of weak evidence under which the rules are often wrong. Each is named for its field, and then its cause."""

import polars as pl

from etl.text.extraction.drugs import ON_LIST, oral, whole_class
from etl.text.extraction.moments import LEAVING
from etl.text.fields.notes import Notes, about, affirmed, value
from etl.text.fields.points import computed_scores
from etl.text.fields.values import recency
from etl.text.folding import cut, for_folded_text

VALUES = {
    "creatinine": "creatinine",
    "lvef": "lvef",
    "weight_kg": "weight_kg",
    "has_bled": "has_bled",
    "score": "score_min",
}
SERIES = ("creatinine", "lvef", "weight_kg")
NUMBER_WITHIN = 60  # Characters after a name.
WHOLE_LETTER = 300  # Characters. A shorter note seldom gives the patient's sex.

# Looser than the rules, and alike in the four languages.
LIKE_AN_AGE = r"(?:^|[^\d.,/])[2-9]\d[ -]?(?:y|yo|yrs?|years?|j|jr|jaar|jarige?|ans|anos|[mfv])\b"
LIKE_A_WEIGHT = r"[^\d.,](?:[3-9]\d|1\d\d)(?:[.,]\d)? ?(?:kg|kilos?)\b"
TIME_OF_DAY = "da[gy]|daily|dia|jour|[obt]d|bid|matin|soir|ochtend|avond|manana|noche"
LIKE_A_FREQUENCY = rf"^[^\d,;\n]{{0,20}}\d+(?:[.,]5)?[^\d,;\n.]{{1,14}}(?:\d|\b(?:{TIME_OF_DAY}))"
LIKE_A_VALUE = r"^[^.]*?(?:^|[^a-z0-9/])[0-9]{1,3}(?:[^0-9/]|$)"
LIKE_A_TYPE = r"parox|persist|permanen"

af, anticoagulant, number = pl.col("af"), pl.col("anticoagulant"), pl.col("number")
active = pl.col("status") == "active"


def unread_values(notes: Notes, fields: pl.DataFrame) -> pl.DataFrame:
    """A field is empty, though the note holds something like its value."""
    lower, end = notes.parsed.lower, pl.col("end")
    names = notes.mentions.filter(about(*VALUES), number.is_null(), value.is_null())
    names = names.filter(cut(lower, end, end + NUMBER_WITHIN).str.contains(LIKE_A_VALUE))
    af_mentions = notes.mentions.filter(about("af"), affirmed)
    untyped = af_mentions.filter(pl.lit(fields["af_type"] == "unspecified").gather("note"))
    typed = untyped.filter(cut(lower, pl.col("sentence_start"), pl.col("sentence_end")).str.contains(LIKE_A_TYPE))

    def among(rows: pl.DataFrame) -> pl.Expr:
        return pl.lit(notes.numbers.is_in(rows["note"].implode()))

    def lacks(field: str, like: str, needed: str = "") -> pl.Expr:
        return (
            pl.when(pl.col(field).is_null(), pl.lit(lower).str.contains(needed))
            .then(pl.lit(lower))
            .otherwise(pl.lit(""))
            .str.contains(for_folded_text(like))
        )

    unread = {
        f"{name}_unread": pl.col(field).is_null() & among(names.filter(about(name))) for name, field in VALUES.items()
    }
    unread["weight_kg_unread"] |= lacks("weight_kg", LIKE_A_WEIGHT, needed="kg|kilo")
    return fields.select(
        **unread,
        af_type_unread=among(typed),
        age_unread=lacks("age", LIKE_AN_AGE),
        sex_unread=pl.col("sex").is_null() & (pl.lit(lower.str.len_bytes()) > WHOLE_LETTER),
    )


def contradictions(notes: Notes, fields: pl.DataFrame) -> pl.DataFrame:
    """Two things that the note says do not fit, as when a term was missed or a cue misread."""
    has = notes.having(
        woman=about("sex") & (value == "F"),
        man=about("sex") & (value == "M"),
        af_doubted=about("af") & ~affirmed & ~pl.col("observed"),
        antidiabetic=about("insulin", "metformin", "other_antidiabetic") & active,
    )
    return fields.hstack(has).select(
        (pl.col("af_conflict") | (af & pl.col("af_doubted")))
        .and_(~anticoagulant, pl.col("score_min").is_null())
        .alias("af_conflict"),
        "score_conflict",
        "anticoagulant_conflict",
        score_differs=~pl.lit(computed_scores(fields)["computed_score"]).is_between("score_min", "score_max"),
        sex_conflict=pl.col("woman") & pl.col("man"),
        af_implied=~af & pl.col("score_min").is_not_null(),
        diabetes_implied=pl.col("antidiabetic") & ~pl.col("diabetes"),
    )


def unclear_drugs(notes: Notes, fields: pl.DataFrame) -> pl.DataFrame:
    status, end = pl.col("status"), pl.col("end")
    undosed = pl.lit(fields["anticoagulant_daily_mg"].is_null()).gather("note")
    following = cut(notes.parsed.lower, end, end + NUMBER_WITHIN)
    dosed = notes.mentions.filter(about("doac"), active, undosed)
    dosed = dosed.filter(following.str.contains(for_folded_text(LIKE_A_FREQUENCY)))
    on_list = (pl.col("weight") == ON_LIST) & pl.col("group").is_null() & ~whole_class
    has = notes.having(
        undecided=oral & (status.is_in(["considered", "dropped"]) | on_list),
        refused=(oral | about("appendage_closure")) & (status == "refused"),
    )
    reason = pl.col("no_anticoagulant_reason")
    untreated = af & ~anticoagulant & ~pl.col("died")
    unexplained = reason.is_null() & pl.col("undecided")
    return fields.hstack(has).select(
        anticoagulant_unclear=untreated & (unexplained | ((reason == "appendage_closure") & pl.col("refused"))),
        dose_unread=notes.numbers.is_in(dosed["note"].implode()),
    )


def unclear_values(notes: Notes, fields: pl.DataFrame) -> pl.DataFrame:
    """Of several values, one was chosen that is not the last written, and that no word ties to the discharge."""
    measured = notes.mentions.filter(about(*SERIES), number.is_not_null(), pl.col("presence") != "hypothetical")
    summary = {}
    for name in SERIES:
        summary[f"last_{name}"] = number.filter(about(name)).last()
        summary[f"tied_{name}"] = (recency().filter(about(name)) == LEAVING).any()
    found = notes.aligned(measured.group_by("note").agg(**summary))
    return fields.hstack(found).select(
        ((pl.col(name) != pl.col(f"last_{name}")) & ~pl.col(f"tied_{name}")).alias(f"{name}_unclear") for name in SERIES
    )
