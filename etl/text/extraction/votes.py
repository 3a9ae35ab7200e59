"""Which statements about a drug count, and how they rank within their note."""

import polars as pl

from etl.text.assertion.distances import word_number
from etl.text.extraction.drugs import AT_DISCHARGE, DURING_STAY, ON_LIST, dosed, group, oral, said, value, whole_class
from etl.text.grouped import anywhere, highest, lowest

NOTE, CLASS, DRUG = "note", "class_in_note", "drug_in_note"  # What a statement is compared within.
GOES_ON = ("active", "resumed", "paused", "described", "harmed")
ENDS = ("stopped", "refused", "not_given", "needless", "vascular_dose")

weight, concept, start, rule, late = map(pl.col, ("weight", "concept", "start", "rule", "late"))
taken, ended, firm = pl.col("taken"), pl.col("ended"), pl.col("firm")
own, votes = pl.col("subject") == "patient", taken & ~pl.col("is_named")


def reads_as(*labels: str) -> pl.Expr:
    return said.is_in(labels).fill_null(False)


def rank(place: str = "start") -> pl.Expr:
    """The weightiest statement ranks highest, and of those the last."""
    return weight * 2**32 + pl.col(place)


def latest(condition: pl.Expr, within: str = NOTE, place: str = "start") -> pl.Expr:
    """The rank of the highest such mention; -1 without one."""
    return highest(pl.when(condition).then(rank(place)), within).fill_null(-1)


def last_place(condition: pl.Expr, within: str = NOTE) -> pl.Expr:
    return highest(pl.when(condition).then(start), within)


def beneath(condition: pl.Expr, within: str = NOTE) -> pl.Expr:
    return (lowest(pl.when(condition).then(start), within) < start).fill_null(False)


def with_groups(drugs: pl.DataFrame) -> pl.DataFrame:
    """Adds CLASS and DRUG. A small number groups faster than a pair of columns."""
    note = pl.col(NOTE).cast(pl.Int64) * 2**32
    kinds = {CLASS: concept, DRUG: value.cast(pl.Categorical)}
    return drugs.with_columns((note + kind.to_physical()).rank("dense").alias(name) for name, kind in kinds.items())


def with_votes(drugs: pl.DataFrame) -> pl.DataFrame:
    """Adds whether a mention says `taken` or `ended`, and the rank of its drug's last statement of each kind."""
    drugs = drugs.with_columns(
        taken=said.is_null() | reads_as(*GOES_ON),
        ends=own
        & (reads_as(*ENDS) | (reads_as("allergy") & (weight == DURING_STAY) & (pl.col("presence") == "present"))),
    ).with_columns(ended=pl.col("ends") & ~is_a_remark())
    # A bare name counts only while nothing speaks against the drug.
    doubted = pl.when(whole_class).then(anywhere(~taken & own & oral)).otherwise(anywhere(~taken & own, DRUG))
    doubted |= (concept == "doac") & pl.col("never_dosed") & anywhere(oral & pl.col("ends"))
    doubted |= oral & anywhere(pl.col("ends") & (concept == "anticoagulant"))
    counts = (firm | ~(doubted | anywhere(votes & firm, DRUG))) & ~is_hindsight()
    drugs = drugs.with_columns(is_struck=is_struck())
    return drugs.with_columns(counts=votes & counts & ~pl.col("is_struck")).with_columns(
        last_taken=latest(pl.col("counts"), DRUG), last_ended=latest(ended, DRUG)
    )


def is_a_remark() -> pl.Expr:
    """Prose without a dose does not undo the prescription above it: `a new INR after stopping the amiodarone`."""
    prescribes = taken & dosed
    closes = prescribes & late & (weight >= DURING_STAY)
    under_list = beneath(taken & (weight == ON_LIST) & (dosed | pl.col("is_item")), DRUG) & (word_number() > 3)
    under_dose = pl.any_horizontal(
        beneath(prescribes & (weight >= AT_DISCHARGE), DRUG),
        (rule == "no_drug") & beneath(closes, DRUG),
        whole_class & pl.when(oral).then(beneath(oral & prescribes & late)).otherwise(beneath(closes, CLASS)),
    )
    is_vague = reads_as("not_given", "refused") | (rule == "once_it_stops")
    return ~dosed & group.is_null() & (under_list | (under_dose & is_vague)).fill_null(False)


def is_hindsight() -> pl.Expr:
    """`While on sotalol`, after its stop, does not bring it back. An anticoagulant more often does come back."""
    describes = rule.is_in(["on_it", "therapy_with"]) & ~(oral | dosed | pl.col("dose_follows")) & (weight < ON_LIST)
    return (describes & beneath(ended & reads_as("stopped"), DRUG)).fill_null(False)


def is_struck() -> pl.Expr:
    """A drug that the story ends, and the list names without a frequency, is listed there as stopped."""
    for_good = ended & (~oral | reads_as("not_given", "refused"))
    end = pl.max_horizontal(
        last_place(for_good, DRUG), pl.when(oral).then(last_place(for_good & (concept == "anticoagulant")))
    )
    goes_on = last_place(reads_as("active", "paused", "resumed"), DRUG).fill_null(-1) > end
    is_an_item = (late | (weight == ON_LIST)) & group.is_null() & (concept != "vka")
    is_prose = said.is_null() & ~dosed & ~oral & (word_number() > 3)
    is_advice = whole_class & (weight == ON_LIST) & (word_number() > 1) & ~reads_as("paused", "resumed")
    return (
        ((is_an_item & (pl.col("is_only_a_strength") | is_prose) & ~goes_on) | is_advice) & (end < start)
    ).fill_null(False)
