"""From a note's mentions to its fields. A boolean means that the note says so."""

import polars as pl

from etl.text.drugs import ANTIARRHYTHMICS, ORAL_ANTICOAGULANTS

RISK_FACTORS = ("heart_failure", "hypertension", "diabetes", "stroke", "vascular_disease")
AF_TYPES = {
    "paroxysmal": "paroxysmal",
    "persistent": "persistent",
    "long_standing": "persistent",
    "permanent": "permanent",
    "chronic": "permanent",
}
FLUTTERS = ("flutter", "typical", "atypical")
SUBTYPES = ("long_standing", "chronic", "typical", "atypical")
VALUES = ("lvef", "la_size", "creatinine", "hba1c")
REASONS = ("appendage_closure", "refusal", "contraindication")

value, section, presence = pl.col("value"), pl.col("section"), pl.col("presence")
own = pl.col("subject") == "patient"
affirmed = own & (presence == "present")


def about(*concepts: str) -> pl.Expr:
    return pl.col("concept").is_in(concepts)


def note_fields(mentions: pl.DataFrame, count: int) -> pl.DataFrame:
    """One row for each of `count` notes."""
    mentions = mentions.filter(own)
    notes = pl.int_range(count, dtype=pl.UInt32, eager=True).alias("note").to_frame()
    flags = mentions.select("note", **flag_tests()).fill_null(False)
    notes = notes.with_columns(
        notes["note"].is_in(flags["note"].filter(flags[name]).implode()).alias(name) for name in flags.columns[1:]
    )
    for part in (af_fields, score_fields, person_fields, value_fields):
        notes = notes.join(part(mentions), on="note", how="left", maintain_order="left")
    reason = pl.coalesce(pl.when(name).then(pl.lit(name)) for name in REASONS)
    return notes.with_columns(
        pl.col("score_conflict", "af_conflict", "af_postoperative").fill_null(False),
        af_uncertain=pl.col("af_uncertain") & ~pl.col("af"),
        no_anticoagulant_reason=pl.when(~pl.col("anticoagulant")).then(reason),
    ).with_columns(
        af_postoperative=pl.col("af_postoperative") & pl.col("cardiac_surgery"),
        anticoagulant_conflict=pl.col("anticoagulant_conflict") & ~pl.col("anticoagulant"),
    )


def flag_tests() -> dict[str, pl.Expr]:
    """Each flag is true when any mention passes its test."""
    active, status = pl.col("status") == "active", pl.col("status")
    oral = about(*ORAL_ANTICOAGULANTS)
    documented = affirmed & value.is_not_null()
    plain = ("af", *RISK_FACTORS, "mechanical_valve", "mitral_stenosis", "died", "hospice", "cardiac_surgery")
    return {name: about(name) & affirmed for name in (*plain, "appendage_closure", "contraindication")} | {
        "af_uncertain": about("af") & (presence == "uncertain"),
        "score_stated": about("score") & documented,
        "va_documented": about("va") & documented,
        "bleeding_risk_documented": (about("has_bled") & documented) | (about("bleeding_score") & affirmed),
        "anticoagulant": oral & active,
        "anticoagulant_addressed": oral & ~status.is_in(["considered", "earlier", "allergy"]),
        "anticoagulant_conflict": pl.col("contradicted"),
        "antiarrhythmic": about(*ANTIARRHYTHMICS) & active,
        "class_ic": about("class_ic") & active,
        "antiarrhythmic_addressed": about(*ANTIARRHYTHMICS) & ~status.is_in(["considered", "earlier", "allergy"]),
        "refusal": oral & (status == "refused"),
        "structural_heart_disease": affirmed
        & (about("heart_failure", "cardiomyopathy") | (about("vascular_disease") & (value == "coronary"))),
        "other_anticoagulant_indication": about("other_indication", "mechanical_valve", "mitral_stenosis") & affirmed,
        "creatinine_measured": about("creatinine", "egfr")
        & (pl.col("number").is_not_null() | value.is_not_null())
        & (presence != "hypothetical"),
    }


def currency() -> pl.Expr:
    """Sorts the statement that holds at the end last: the conclusion's, else the last that is not of the past."""
    past = pl.col("placed_in_past")
    weight = pl.when(past).then(0).when(section == "history").then(1).when(section == "conclusion").then(3).otherwise(2)
    return weight.cast(pl.Int64) * 2**32 + pl.col("start")


def af_fields(mentions: pl.DataFrame) -> pl.DataFrame:
    af = mentions.filter(about("af") | (about("af_type") & affirmed)).sort(currency())
    kind = value.filter(affirmed & value.is_in(list(AF_TYPES))).last()
    flutter_only = value.filter(affirmed & about("af")).is_in(FLUTTERS).fill_null(False).all()
    flutter = value.filter(affirmed & value.is_in(SUBTYPES)).last()
    in_past = pl.col("time") == "past"
    denied = (
        (presence == "absent")
        & ~pl.col("observed")
        & ~section.is_in(["tests", "exam"])
        & ~value.is_in(FLUTTERS).fill_null(False)
    )
    after_surgery = affirmed & pl.col("surgical")
    known_before = affirmed & ~after_surgery & (in_past | value.is_in(["permanent", "chronic", "long_standing"]))
    notes = af.group_by("note").agg(
        found=(affirmed & about("af")).any(),
        kind=kind,
        flutter_only=flutter_only,
        flutter=flutter,
        # `No history of AF` fits a new diagnosis, and contradicts only an old one.
        af_conflict=(denied & ~in_past).any() | ((denied & in_past).any() & (affirmed & in_past).any()),
        af_postoperative=after_surgery.any() & ~known_before.any(),
    )
    subtype = pl.when("flutter_only").then("flutter").otherwise("kind")
    return notes.filter("found").select(
        "note",
        "af_conflict",
        "af_postoperative",
        af_type=pl.when("flutter_only")
        .then(pl.lit("flutter"))
        .otherwise(pl.col("kind").replace(AF_TYPES).fill_null("unspecified")),
        af_subtype=pl.when(subtype.is_in(SUBTYPES)).then(subtype),
    )


def score_fields(mentions: pl.DataFrame) -> pl.DataFrame:
    stated = mentions.filter(affirmed & pl.col("low").is_not_null()).sort(currency())
    low, high, score = pl.col("low"), pl.col("high"), about("score")
    current = score & ~pl.col("placed_in_past")
    return stated.group_by("note").agg(
        score_min=low.filter(score).last(),
        score_max=high.filter(score).last(),
        score_conflict=low.filter(current).max() > high.filter(current).min(),
        stated_va=low.filter(about("va") & (low == high)).last(),
        has_bled=low.filter(about("has_bled") & (low == high)).last(),
    )


def person_fields(mentions: pl.DataFrame) -> pl.DataFrame:
    person = mentions.filter(about("age", "sex"))
    return person.group_by("note").agg(
        age=pl.col("number").sort_by(value.eq_missing("bare"), maintain_order=True).drop_nulls().first().cast(pl.Int32),
        sex=value.filter(about("sex")).first(),
    )


def value_fields(mentions: pl.DataFrame) -> pl.DataFrame:
    measured = mentions.filter(about(*VALUES) & pl.col("number").is_not_null() & (presence != "hypothetical"))
    latest = {name: pl.col("number").filter(about(name)).last() for name in VALUES}
    return measured.sort(currency()).group_by("note").agg(**latest)
