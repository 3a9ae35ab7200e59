"""Why no anticoagulant is given: a refusal or a medical reason, which may stand in a sentence of its own."""

import polars as pl

from etl.text.assertion.scopes import answer
from etl.text.extraction.drugs import oral, said, value
from etl.text.frames import skipped_if_empty

SENTENCES_ON = 2
IMPLIED_SENTENCES_ON = 4
sentence = pl.col("sentence")


def refused_afterwards(drugs: pl.DataFrame, refusals: pl.DataFrame) -> pl.DataFrame:
    """`We advised apixaban. She declines.` A refusal without an object is of the drugs that were named last.

    One that is `implied`, as by `She has capacity`, reaches further, and only to a drug that is not taken anyway.
    """
    refusals = refusals.filter(pl.col("presence") != "hypothetical", subject="patient")
    own = drugs.filter(subject="patient")

    def named_before(refusals: pl.DataFrame, drugs: pl.DataFrame, reach: int) -> pl.Expr:
        places = drugs.select("sentence", named_in=sentence, of="note").sort("sentence")
        named = refusals.select("sentence", "note").join_asof(places, on="sentence", check_sortedness=False)
        named = named.filter(pl.col("of") == pl.col("note"), sentence - pl.col("named_in") <= reach)
        return sentence.is_in(named["named_in"].implode())

    is_open = ~said.is_in(["resumed", "paused", "allergy", "refused"]).fill_null(False)
    not_taken = said.is_in(["considered", "not_given", "stopped", "earlier"]).fill_null(False)
    stated = named_before(refusals.filter(value.is_null()), own, SENTENCES_ON) & is_open
    implied = named_before(refusals.filter(value="implied"), own.filter(oral), IMPLIED_SENTENCES_ON) & not_taken
    refused = oral & (stated | implied) & (pl.col("subject") == "patient")
    return drugs.with_columns(
        said=pl.when(refused).then(answer("refused")).otherwise(said),
        rule=pl.when(refused & stated)
        .then(pl.lit("refused_afterwards"))
        .when(refused)
        .then(pl.lit("refusal_implied"))
        .otherwise("rule"),
    )


@skipped_if_empty
def reasons_against(reasons: pl.DataFrame, drugs: pl.DataFrame) -> pl.DataFrame:
    """The reasons that an anticoagulant is withheld for. `rule` says how near the two stand.

    Any reason counts in the same sentence. A risk counts close by, and a new bleed anywhere after a stop.
    """
    own = drugs.filter(oral, subject="patient")
    withheld = own.filter(said.is_in(["stopped", "not_given"]))
    given_up = own.filter(said.is_in(["stopped", "earlier"]) | (pl.col("status") == "dropped"))
    unwanted = own.filter(said.is_in(["refused", "needless"]))["note"]

    def place(step: int) -> pl.Expr:
        return pl.col("note").cast(pl.Int64) * 2**32 + sentence + step

    places = pl.concat(withheld.select(place(step)) for step in range(-SENTENCES_ON, SENTENCES_ON + 1)).to_series()
    open_question = ~pl.col("note").is_in(unwanted.implode()) & (pl.col("subject") == "patient")
    real = pl.col("presence") == "present"
    current_bleed = value.ne_missing("frailty") & real & (pl.col("time") == "current")
    rule = (
        pl.when(sentence.is_in(withheld["sentence"].implode()))
        .then(pl.lit("withheld_for"))
        .when(open_question & value.ne_missing("frailty") & place(0).is_in(places.implode()))
        .then(pl.lit("withheld_nearby"))
        .when(
            open_question
            & (value.is_null() | real)
            & sentence.is_in(own.filter(said="considered")["sentence"].implode())
        )
        .then(pl.lit("weighed_against"))
        .when(open_question & current_bleed & pl.col("note").is_in(given_up["note"].implode()))
        .then(pl.lit("stopped_after_a_bleed"))
    )
    # In `not anticoagulated - falls`, the denial is the drug's.
    denied = (pl.col("presence") == "absent") & ~pl.col("cue_at").is_in(withheld["cue_at"].implode()).fill_null(False)
    reasons = reasons.remove(denied).with_columns(rule=rule).drop_nulls("rule")
    return reasons.with_columns(presence=answer("present"), subject=answer("patient"))  # A risk is a reason too.
