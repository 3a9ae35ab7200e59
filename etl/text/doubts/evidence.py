"""Kinds of weak evidence under which the rules are often wrong. Each is named for its field, and then its cause."""

import polars as pl

from etl.text.extraction.drugs import ON_LIST, oral, whole_class
from etl.text.extraction.moments import LEAVING
from etl.text.extraction.reasons import WEAK_RULES
from etl.text.fields.notes import Notes, about, affirmed
from etl.text.fields.points import computed_scores
from etl.text.fields.values import measured
from etl.text.frames import is_among

NOT_ENDED = ("considered", "dropped", "earlier")
SERIES = ("creatinine", "lvef", "weight_kg")

af, anticoagulant = pl.col("af"), pl.col("anticoagulant")
active = pl.col("status") == "active"


def contradictions(notes: Notes, fields: pl.DataFrame) -> pl.DataFrame:
    """Two things that the note says do not fit, as when a term was missed or a cue misread."""
    has = notes.having(
        af_doubted=about("af") & ~affirmed & ~pl.col("observed"),
        taken_back=about("af") & pl.col("rule").is_in(["taken_back", "disbelieved"]),
        death_doubted=about("died") & (pl.col("subject") == "patient") & pl.col("value").is_not_null(),
        antidiabetic=about("insulin", "metformin", "other_antidiabetic") & active,
    )
    return fields.hstack(has).select(
        (pl.col("af_conflict") | (af & pl.col("af_doubted")) | pl.col("taken_back"))
        .and_(~anticoagulant, pl.col("score_min").is_null())
        .alias("af_conflict"),
        "anticoagulant_conflict",
        score_differs=~pl.lit(computed_scores(fields)["computed_score"]).is_between("score_min", "score_max"),
        af_implied=~af
        & (pl.col("score_min").is_not_null() | (anticoagulant & ~pl.col("other_anticoagulant_indication"))),
        died_implied=pl.col("death_doubted") & ~pl.col("died"),
        diabetes_implied=pl.col("antidiabetic") & ~pl.col("diabetes"),
        mechanical_valve_unclear=pl.col("mechanical_valve") & ~anticoagulant & ~pl.col("died"),
    )


def unclear_drugs(notes: Notes, fields: pl.DataFrame) -> pl.DataFrame:
    status = pl.col("status")
    on_list = (pl.col("weight") == ON_LIST) & pl.col("group").is_null() & ~whole_class
    has = notes.having(
        undecided=oral & (status.is_in(["considered", "dropped"]) | on_list),
        named=oral & ~whole_class & (pl.col("subject") == "patient"),
        refused=(oral | about("appendage_closure")) & (status == "refused"),
        has_grounds=about("contraindication") & ~pl.col("rule").is_in(WEAK_RULES),
        prescribed=about("antiplatelet") & pl.col("dosed") & pl.col("late") & status.is_in(NOT_ENDED),
    )
    reason = pl.col("no_anticoagulant_reason")
    untreated = af & ~anticoagulant & ~pl.col("died")
    unexplained = reason.is_null() & (pl.col("undecided") | pl.col("named"))
    unnamed = anticoagulant & pl.col("anticoagulant_drug").is_null() & pl.col("named")
    unexplained |= (reason == "contraindication") & ~pl.col("has_grounds")
    return fields.hstack(has).select(
        anticoagulant_unclear=unnamed
        | (untreated & (unexplained | ((reason == "appendage_closure") & pl.col("refused")))),
        antiplatelet_unclear=pl.when("antiplatelet")
        .then(anticoagulant & ~pl.col("vascular_disease"))
        .otherwise(pl.col("prescribed") & ~pl.col("died")),
    )


def unclear_values(notes: Notes, fields: pl.DataFrame) -> pl.DataFrame:
    """Of several values, one was chosen that is not the last written, and that no word ties to the discharge."""
    unclear = {}
    for name in SERIES:
        values = measured(notes, name)
        is_tied = is_among(notes.numbers, values.filter(recency=LEAVING)["note"])
        unclear[f"{name}_unclear"] = (fields[name] != notes.last(values, "number")) & ~is_tied
    return pl.DataFrame(unclear)
