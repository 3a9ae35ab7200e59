"""Kinds of weak evidence under which the rules are often wrong. Each is named for its field, and then its cause."""

import polars as pl

from etl.text.extraction.drugs import oral
from etl.text.fields.notes import Notes, about, affirmed, value
from etl.text.folding import cut, for_folded_text

VALUES = {
    "creatinine": "creatinine",
    "lvef": "lvef",
    "weight_kg": "weight_kg",
    "has_bled": "has_bled",
    "score": "score_min",
}
NUMBER_WITHIN = 60  # Characters after a name.
WHOLE_LETTER = 300  # Characters. A shorter note seldom gives the patient's sex.

# Looser than the rules, and alike in the four languages.
LIKE_AN_AGE = r"(?:^|[^\d.,/])[2-9]\d[ -]?(?:y|yo|yrs?|years?|j|jr|jaar|jarige?|ans|anos|[mfv])\b"
LIKE_A_WEIGHT = r"[^\d.,](?:[3-9]\d|1\d\d)(?:[.,]\d)? ?(?:kg|kilos?)\b"
TIME_OF_DAY = "da[gy]|daily|dia|jour|[obt]d|bid|matin|soir|ochtend|avond|manana|noche"
LIKE_A_FREQUENCY = rf"^[^\d,;\n]{{0,20}}\d+(?:[.,]5)?[^\d,;\n.]{{1,14}}(?:\d|\b(?:{TIME_OF_DAY}))"
LIKE_A_TYPE = r"parox|persist|permanen"

af, anticoagulant, number = pl.col("af"), pl.col("anticoagulant"), pl.col("number")
active = pl.col("status") == "active"
# The points that the note's own fields give. The published score is the mart's, which also has codes.
points = (
    pl.sum_horizontal("heart_failure", "hypertension", "diabetes", "vascular_disease")
    + 2 * pl.col("stroke")
    + (pl.col("age") >= 65)
    + (pl.col("age") >= 75)
    + (pl.col("sex") == "F")
)


def unread_values(notes: Notes, fields: pl.DataFrame) -> pl.DataFrame:
    """A field is empty, though the note holds something like its value."""
    lower, end = notes.parsed.lower, pl.col("end")
    names = notes.mentions.filter(about(*VALUES), number.is_null(), value.is_null())
    names = names.filter(cut(lower, end, end + NUMBER_WITHIN).str.contains("[0-9]"))
    af_mentions = notes.mentions.filter(about("af"), affirmed)
    untyped = af_mentions.filter(pl.lit(fields["af_type"] == "unspecified").gather("note"))
    typed = untyped.filter(cut(lower, pl.col("sentence_start"), pl.col("sentence_end")).str.contains(LIKE_A_TYPE))

    def among(rows: pl.DataFrame) -> pl.Expr:
        return pl.lit(notes.numbers.is_in(rows["note"].implode()))

    def lacks(field: str, like: str) -> pl.Expr:
        return (
            pl.when(pl.col(field).is_null())
            .then(pl.lit(lower))
            .otherwise(pl.lit(""))
            .str.contains(for_folded_text(like))
        )

    unread = {
        f"{name}_unread": pl.col(field).is_null() & among(names.filter(about(name)))
        for name, field in VALUES.items()
        if field in fields
    }
    if "weight_kg" in fields:
        unread["weight_kg_unread"] |= lacks("weight_kg", LIKE_A_WEIGHT)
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
        antidiabetic=about("insulin", "metformin", "other_antidiabetic") & active,
    )
    return fields.hstack(has).select(
        "af_conflict",
        "score_conflict",
        "anticoagulant_conflict",
        score_differs=~points.is_between("score_min", "score_max"),
        sex_conflict=pl.col("woman") & pl.col("man"),
        af_implied=~af & pl.col("score_min").is_not_null(),
        diabetes_implied=pl.col("antidiabetic") & ~pl.col("diabetes"),
    )


def unclear_drugs(notes: Notes, fields: pl.DataFrame) -> pl.DataFrame:
    unlisted, end = ~pl.col("discharge_drugs_listed"), pl.col("end")
    doacs = notes.mentions.filter(
        about("doac"), active, pl.lit(fields["anticoagulant_daily_mg"].is_null()).gather("note")
    )
    dosed = doacs.filter(
        cut(notes.parsed.lower, end, end + NUMBER_WITHIN).str.contains(for_folded_text(LIKE_A_FREQUENCY))
    )
    has = notes.having(
        named=oral,
        dropped=oral & (pl.col("status") == "dropped"),
    )
    unexplained = af & pl.col("no_anticoagulant_reason").is_null() & (points.fill_null(2) >= 2) & pl.col("named")
    return fields.hstack(has).select(
        anticoagulant_unclear=~anticoagulant & ~pl.col("died") & (unexplained | (pl.col("dropped") & unlisted)),
        dose_unread=notes.numbers.is_in(dosed["note"].implode()),
    )
