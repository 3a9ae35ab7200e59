"""Which drugs are taken at the end of the episode: what the note as a whole makes of its statements."""

import polars as pl

from etl.text.assertion.distances import word_number
from etl.text.assertion.scopes import answer
from etl.text.extraction.drugs import (
    ANTIARRHYTHMICS,
    AT_DISCHARGE,
    DURING_STAY,
    ON_LIST,
    dosed,
    oral,
    said,
    section,
    value,
    whole_class,
)
from etl.text.frames import skipped_if_empty

weight, concept = pl.col("weight"), pl.col("concept")
taken, ended, firm = pl.col("taken"), pl.col("ended"), pl.col("firm")
own, harmed = pl.col("subject") == "patient", said.eq_missing("harmed")
votes = taken & ~pl.col("is_named")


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


def anywhere(condition: pl.Expr, *keys: str) -> pl.Expr:
    return condition.any().over("note", *keys)


def in_notes(notes: pl.Series) -> pl.Expr:
    return pl.col("note").is_in(notes.implode())


@skipped_if_empty
def settle(
    drugs: pl.DataFrame, lists: pl.Series, all_stopped: pl.DataFrame, events: pl.DataFrame, harms: pl.DataFrame
) -> pl.DataFrame:
    """Adds `status`: a drug that is said to be taken is `dropped` when a higher statement says otherwise.

    `lists` holds the notes that have a complete list of discharge drugs.
    """
    given, happened = drugs.columns, events.filter(own, presence="present")
    alive = ~in_notes(happened.filter(concept="died")["note"])
    closed = in_notes(happened.filter(concept="appendage_closure")["note"])
    bleeds = harms.filter(own, value="bleed")
    drugs = with_votes(drugs).pipe(with_overruling, all_stopped)
    last, last_ended = pl.col("last_taken"), pl.col("last_ended")
    # A bare name on the list does not bring back a stopped drug: the words around it may forbid it.
    prescribed = oral | dosed | said.is_not_null() | (last_ended < 0)
    on_list = anywhere(taken & (weight == ON_LIST) & prescribed, "value") & (last > last_ended)
    to_resume = anywhere(said.is_in(["paused", "resumed"]) & (weight >= AT_DISCHARGE), "value")
    stays = pl.when(in_notes(lists)).then(on_list | to_resume).otherwise(last > pl.col("overruled"))
    drugs = drugs.with_columns(stays=stays & alive & ~given_up(closed, in_notes(bleeds["note"]))).pipe(
        one_anticoagulant
    )
    stays = pl.when("is_named").then(pl.col("stays").shift(-1)).otherwise("stays")
    unopposed = ~whole_class & (last_ended < 0) & (pl.col("all_ended") < 0)
    status = pl.when(said == "needless").then(answer("not_given")).when(~taken).then(said)
    return drugs.select(
        *given,
        status=status.when(stays).then(answer("active")).otherwise(answer("dropped")),
        contradicted=oral & taken & firm & (weight == AT_DISCHARGE) & ~stays & unopposed & alive,
    )


def with_votes(drugs: pl.DataFrame) -> pl.DataFrame:
    """Adds whether a mention says `taken` or `ended`, and the rank of its drug's last statement of each kind."""
    drugs = drugs.with_columns(
        taken=said.is_null() | said.is_in(["active", "resumed", "paused", "described", "harmed"])
    )
    ends = said.is_in(["stopped", "refused", "not_given", "needless", "vascular_dose"]).fill_null(False)
    ends |= said.eq_missing("allergy") & (weight == DURING_STAY)
    # A bare name counts only while nothing speaks against the drug.
    doubted = pl.when(whole_class).then(anywhere(~taken & own & oral)).otherwise(anywhere(~taken & own, "value"))
    doubted |= (concept == "doac") & pl.col("never_dosed") & anywhere(oral & own & ends)
    drugs = drugs.with_columns(
        ended=ends & own & ~is_a_remark(), counts=firm | ~(doubted | anywhere(votes & firm, "value"))
    )
    # It takes a dose or a restart to bring back a stopped antiarrhythmic or antiplatelet.
    stop = pl.when(ended & (said == "stopped")).then("start").min().over("note", "value")
    is_hindsight = (
        ~oral
        & ~dosed
        & ~pl.col("dose_follows")
        & (weight < ON_LIST)
        & pl.col("rule").is_in(["on_it", "therapy_with"])
        & (stop < pl.col("start"))
    )
    drugs = drugs.with_columns(pl.col("counts") & ~is_hindsight.fill_null(False))
    return drugs.with_columns(last_taken=latest(votes & pl.col("counts"), "value"), last_ended=latest(ended, "value"))


def is_a_remark() -> pl.Expr:
    """Prose without a dose does not undo the prescription above it: `a new INR after stopping the amiodarone`."""

    def follows(condition: pl.Expr, *keys: str) -> pl.Expr:
        return (pl.when(taken & condition).then("start").min().over("note", *keys) < pl.col("start")).fill_null(False)

    is_vague = said.is_in(["not_given", "refused"]) | (pl.col("rule") == "once_it_stops")
    under_list = follows((weight == ON_LIST) & (dosed | pl.col("is_item")), "value") & (word_number() > 3)
    under_dose = follows(dosed & (weight >= AT_DISCHARGE), "value")
    closing = dosed & pl.col("late") & (weight >= DURING_STAY)
    under_dose |= (pl.col("rule") == "no_drug") & follows(closing, "value")
    under_dose |= whole_class & pl.when(oral).then(follows(oral & dosed & pl.col("late"))).otherwise(
        follows(closing, "concept")
    )
    return ~dosed & pl.col("group").is_null() & (under_list | (under_dose & is_vague.fill_null(False)))


def with_overruling(drugs: pl.DataFrame, all_stopped: pl.DataFrame) -> pl.DataFrame:
    """Adds the rank of the highest statement that ends a drug, by its name or by its class."""
    place = DURING_STAY * 2**32 + pl.col("start").cast(pl.Int64)
    ends = all_stopped.group_by("note").agg(all_stopped=place.filter(value.is_null()).max(), rhythm_stopped=place.max())
    drugs = drugs.join(ends, on="note", how="left", maintain_order="left")
    drugs = drugs.with_columns(all_ended=latest(ended & (concept == "anticoagulant")))
    stopped, only_harmed = oral & said.eq_missing("stopped"), ~anywhere(taken & ~harmed, "value")
    vouched_for = anywhere(oral & votes & firm & ~harmed)
    overruled = pl.max_horizontal(
        "last_ended",
        latest(ended & whole_class, "concept"),
        pl.when(oral).then("all_ended"),
        pl.when(oral & ((value == "anticoagulant") | only_harmed)).then(latest(stopped, place="sentence_start")),
        # To stop warfarin says nothing of `a DOAC`.
        pl.when(oral & whole_class).then(latest(stopped, "concept", place="sentence_start")),
        pl.when(oral & whole_class & ~vouched_for).then(latest(oral & ended)),
        pl.when(concept.is_in(ANTIARRHYTHMICS)).then("rhythm_stopped"),
        pl.when(concept == "antiplatelet").then(latest(oral & taken & pl.col("is_alone"))),
    )
    # What was said of `an anticoagulant` further up does not undo the letter's closing dose of one.
    closing = pl.when(oral & taken & dosed & pl.col("late")).then("start").max().over("note", "value")
    last_end = pl.when(oral & ended).then("start").max().over("note")
    overruled = pl.when(closing > last_end, ~anywhere(stopped & whole_class)).then("last_ended").otherwise(overruled)
    return drugs.with_columns(overruled=pl.max_horizontal(overruled, "all_stopped"))


def given_up(closed: pl.Expr, bled: pl.Expr) -> pl.Expr:
    """After a closure of the appendage or a bleed, a letter says so if the anticoagulant goes on."""
    is_a_word = whole_class & (said.is_null() | (pl.col("rule") == "only_named")) & (weight < AT_DISCHARGE)
    goes_on = (
        taken & ~is_a_word & ~harmed & (pl.col("late") | (weight >= AT_DISCHARGE) | said.is_in(["paused", "resumed"]))
    )
    last_given = pl.when(oral & taken & ~is_a_word).then("start").max().over("note")
    weighed = anywhere(oral & is_a_word & (pl.col("start") > last_given))
    prescribed = anywhere(oral & goes_on & (dosed | (weight >= AT_DISCHARGE) | said.is_in(["paused", "resumed"])))
    return oral & ((closed & ~prescribed) | (bled & weighed & ~anywhere(oral & goes_on)))


def one_anticoagulant(drugs: pl.DataFrame) -> pl.DataFrame:
    """Nobody takes two, so a new one replaces the old one, also where no stop is written."""
    rival = oral & taken & pl.col("stays") & (concept != "anticoagulant") & ~pl.col("is_named")
    is_listed = (weight == ON_LIST) & (dosed | pl.col("is_item").fill_null(False))
    order = rank() + (firm.cast(pl.Int64) + is_listed) * 2**40
    rivals = drugs.filter(rival).sort(order).group_by("note")
    winners = rivals.agg(kind=concept.last(), drug=value.filter(~whole_class).last())
    replaced = rival & ((concept != pl.col("kind")) | (~whole_class & (value != pl.col("drug"))))
    drugs = drugs.join(winners, on="note", how="left", maintain_order="left")
    return drugs.with_columns(pl.col("stays") & ~replaced)
