"""Which drugs are taken at the end of the episode: what the note as a whole makes of its statements."""

import polars as pl

from etl.text.assertion.scopes import answer
from etl.text.extraction.drugs import (
    ANTIARRHYTHMICS,
    AT_DISCHARGE,
    DURING_STAY,
    ON_LIST,
    oral,
    said,
    section,
    value,
    whole_class,
)

weight, concept = pl.col("weight"), pl.col("concept")
taken, ended, firm = pl.col("taken"), pl.col("ended"), pl.col("firm")


def complete_lists(sentences: pl.DataFrame, unchanged: pl.DataFrame) -> pl.Series:
    """A list that says `the rest as before` or `see enclosure` is not the whole of the discharge drugs."""
    on_list = section == "discharge_drugs"
    lines = sentences.filter(on_list, ~pl.col("only_heading"), pl.col("group").fill_null("continued") == "continued")
    names_a_group = pl.col("group").is_not_null() & (pl.col("start") == pl.col("sentence_start"))  # `Unchanged: ...`
    notes = lines.filter(pl.col("text").str.contains("[a-z]"))["note"].unique()
    return notes.filter(~notes.is_in(unchanged.filter(on_list, ~names_a_group)["note"].implode()))


def rank(place: str = "start") -> pl.Expr:
    """The weightiest statement ranks highest, and of those the last."""
    return weight * 2**32 + pl.col(place)


def latest(condition: pl.Expr, *keys: str, place: str = "start") -> pl.Expr:
    """The rank of the highest such mention in the note; -1 without one."""
    return pl.when(condition).then(rank(place)).otherwise(-1).max().over("note", *keys)


def settle(drugs: pl.DataFrame, lists: pl.Series, all_stopped: pl.DataFrame, events: pl.DataFrame) -> pl.DataFrame:
    """Adds `status`: a drug that is said to be taken is `dropped` when a higher statement says otherwise.

    `lists` holds the notes that have a complete list of discharge drugs.
    """
    happened = events.filter(presence="present", subject="patient")
    deaths, closures = happened.filter(concept="died"), happened.filter(concept="appendage_closure")
    given, own = drugs.columns, pl.col("subject") == "patient"
    place = DURING_STAY * 2**32 + pl.col("start").cast(pl.Int64)
    ends = all_stopped.group_by("note").agg(all_stopped=place.filter(value.is_null()).max(), rhythm_stopped=place.max())
    drugs = drugs.join(ends, on="note", how="left", maintain_order="left").with_columns(
        taken=said.is_null() | said.is_in(["active", "resumed", "paused", "described", "harmed"]),
        ended=said.is_in(["stopped", "refused", "not_given", "needless", "vascular_dose"]).fill_null(False) & own,
    )
    # A remark beneath a prescription does not undo it: `a new INR after stopping the amiodarone`.
    prescribed = latest(taken & pl.col("dosed") & (weight >= AT_DISCHARGE), "value")
    is_a_remark = pl.col("in_passing") & (prescribed >= 0) & (prescribed % 2**32 < pl.col("start"))
    drugs = drugs.with_columns(ended & ~is_a_remark)
    votes = taken & ~pl.col("is_named")
    drugs = drugs.with_columns(
        last_firm=latest(votes & firm, "value"),
        last_taken=latest(votes, "value"),
        last_ended=latest(ended, "value"),
        # A bare name counts only while nothing speaks against the drug.
        doubted=pl.when(whole_class).then(latest(~taken & own & oral)).otherwise(latest(~taken & own, "value")) >= 0,
        class_ended=latest(ended & whole_class, "concept"),
        all_ended=latest(ended & (concept == "anticoagulant")),
        member_ended=latest(said.eq_missing("stopped") & oral, place="sentence_start"),
        sibling_ended=latest(said.eq_missing("stopped") & oral, "concept", place="sentence_start"),
        sole_anticoagulant=latest(taken & oral & pl.col("is_alone")),
        on_list=latest(taken & (weight == ON_LIST), "value") >= 0,
        listed_bare=latest(taken & (weight == ON_LIST) & (pl.col("dosed") | said.is_not_null() | oral), "value") < 0,
        to_resume=latest(said.is_in(["paused", "resumed"]) & (weight >= AT_DISCHARGE), "value"),
    )
    last = pl.when(pl.col("doubted") | (pl.col("last_firm") >= 0)).then("last_firm").otherwise("last_taken")
    only_harmed = latest(taken & said.ne_missing("harmed"), "value") < 0
    vouched_for = latest(votes & firm & oral & said.ne_missing("harmed")) >= 0
    overruled = pl.max_horizontal(
        *("last_ended", "class_ended", "all_stopped"),
        pl.when(oral).then("all_ended"),
        pl.when(concept.is_in(ANTIARRHYTHMICS)).then("rhythm_stopped"),
        pl.when(oral & ((value == "anticoagulant") | only_harmed)).then("member_ended"),
        pl.when(oral & whole_class & ~vouched_for).then(latest(ended & oral)),
        pl.when(concept == "antiplatelet").then("sole_anticoagulant"),
        pl.when(oral & whole_class).then("sibling_ended"),  # To stop warfarin says nothing of `a DOAC`.
    )
    by_list = (pl.col("on_list") & (last > pl.col("last_ended"))) | (pl.col("to_resume") >= 0)
    by_list &= ~(pl.col("listed_bare") & (pl.col("last_ended") >= 0) & (pl.col("to_resume") < 0))
    stays = pl.when(pl.col("note").is_in(lists.implode())).then(by_list).otherwise(last > overruled)
    # The drugs that a closure of the appendage replaces are only named as its reason.
    in_the_story = latest(taken & oral & ~said.is_in(["harmed", "described"]).fill_null(False)) < 0
    stays &= ~(
        oral
        & in_the_story
        & (latest(said.eq_missing("harmed")) >= 0)
        & pl.col("note").is_in(closures["note"].implode())
    )
    alive = ~pl.col("note").is_in(deaths["note"].implode())
    drugs = drugs.with_columns(stays=stays & alive).pipe(one_anticoagulant)
    stays = pl.when("is_named").then(pl.col("stays").shift(-1)).otherwise("stays")
    unopposed = ~whole_class & (pl.col("last_ended") < 0) & (pl.col("all_ended") < 0)
    return drugs.select(
        *given,
        status=pl.when(said == "needless")
        .then(answer("not_given"))
        .when(~taken)
        .then(said)
        .when(stays)
        .then(answer("active"))
        .otherwise(answer("dropped")),
        contradicted=oral & taken & firm & (weight == AT_DISCHARGE) & ~stays & unopposed & alive,
    )


def one_anticoagulant(drugs: pl.DataFrame) -> pl.DataFrame:
    """Nobody takes two, so a new one replaces the old one, also where no stop is written."""
    rival = oral & taken & pl.col("stays") & (concept != "anticoagulant") & ~pl.col("is_named")
    order = rank() + firm.cast(pl.Int64) * 2**40
    rivals = drugs.filter(rival).sort(order).group_by("note")
    winners = rivals.agg(kind=concept.last(), drug=value.filter(~whole_class).last())
    replaced = rival & ((concept != pl.col("kind")) | (~whole_class & (value != pl.col("drug"))))
    drugs = drugs.join(winners, on="note", how="left", maintain_order="left")
    return drugs.with_columns(pl.col("stays") & ~replaced)
