"""Which drugs are taken at the end of the episode: what the note as a whole makes of its statements."""

import polars as pl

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
from etl.text.extraction.drugs import taken as is_taken
from etl.text.extraction.votes import (
    CLASS,
    DRUG,
    concept,
    ended,
    firm,
    last_place,
    late,
    latest,
    own,
    rank,
    reads_as,
    rule,
    start,
    taken,
    votes,
    weight,
    with_votes,
)
from etl.text.frames import skipped_if_empty
from etl.text.grouped import anywhere

FOR_COMFORT = "morfin|morphin|midazolam"  # At the end of life, a short list is all there is.

harmed, comes_back = reads_as("harmed"), reads_as("paused", "resumed")


def complete_lists(sentences: pl.DataFrame, unchanged: pl.DataFrame, drugs: pl.DataFrame) -> pl.Series:
    """A list that says `the rest as before` or `see enclosure` is not the whole of the discharge drugs.

    Nor is one without any known drug, in a note that has several in use: a surgeon lists only what is new.
    """
    on_list = section == "discharge_drugs"
    lines = sentences.filter(on_list, ~pl.col("only_heading"), pl.col("group").fill_null("continued") == "continued")
    names_a_group = pl.col("group").is_not_null() & (pl.col("start") == pl.col("sentence_start"))  # `Unchanged: ...`
    notes = lines.filter(pl.col("text").str.contains("[a-z]"))["note"].unique()
    text = pl.col("text").str
    adds = lines.group_by("note").agg(adds=text.contains("[0-9]").any() & ~text.contains(FOR_COMFORT).any())
    unlisted = drugs.filter(in_notes(adds.filter("adds")["note"]), ~in_notes(drugs.filter(on_list)["note"]))
    unlisted = unlisted.filter(own, ~whole_class)
    in_use = unlisted.group_by("note", "value").agg(in_use=is_taken.all()).filter("in_use")["note"]
    partial = pl.concat([unchanged.filter(on_list, ~names_a_group)["note"], in_use.filter(in_use.is_duplicated())])
    return notes.filter(~notes.is_in(partial.implode()))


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
    closures = happened.filter(concept="appendage_closure").group_by("note").agg(closed_at=start.min())
    bled = in_notes(harms.filter(own, value="bleed")["note"])
    drugs = (
        with_votes(drugs)
        .pipe(with_overruling, all_stopped)
        .join(closures, on="note", how="left", maintain_order="left")
    )
    last, last_ended = pl.col("last_taken"), pl.col("last_ended")
    by_list = anywhere(taken & (weight == ON_LIST) & ~pl.col("is_struck"), DRUG) & (last > last_ended)
    by_list |= anywhere(comes_back & (weight >= AT_DISCHARGE), DRUG)
    stays = pl.when(in_notes(lists)).then(by_list).otherwise(last > pl.col("overruled"))
    drugs = drugs.with_columns(stays=stays & alive & ~given_up(bled)).pipe(one_anticoagulant)
    stays = pl.when("is_named").then(pl.col("stays").shift(-1)).otherwise("stays")
    unopposed = ~whole_class & (last_ended < 0) & (pl.col("all_ended") < 0)
    status = pl.when(said == "needless").then(answer("not_given")).when(~taken).then(said)
    return drugs.select(
        *given,
        status=status.when(stays).then(answer("active")).otherwise(answer("dropped")),
        contradicted=oral & taken & firm & (weight == AT_DISCHARGE) & ~stays & unopposed & alive,
    )


def with_overruling(drugs: pl.DataFrame, all_stopped: pl.DataFrame) -> pl.DataFrame:
    """Adds the rank of the highest statement that ends a drug, by its name or by its class."""
    place = DURING_STAY * 2**32 + start.cast(pl.Int64)
    ends = all_stopped.group_by("note").agg(
        all_stopped=place.filter(value.is_null()).max(),
        rhythm_stopped=place.filter(value == "antiarrhythmic").max(),
        thinners_stopped=place.filter(value == "antithrombotic").max(),
    )
    drugs = drugs.join(ends, on="note", how="left", maintain_order="left")
    drugs = drugs.with_columns(
        all_ended=latest(ended & (concept == "anticoagulant")), last_end=last_place(oral & ended)
    )
    stopped, only_harmed = oral & pl.col("is_stopped"), ~anywhere(taken & ~harmed, DRUG)
    no_antiarrhythmic = ended & (concept == "antiarrhythmic") & (reads_as("stopped", "needless") | (rule == "no_drug"))
    by_class = pl.max_horizontal(
        latest(ended & whole_class, CLASS),
        pl.when((concept == "antiplatelet") & (value != "aspirin")).then(latest(ended & (value == "p2y12_inhibitor"))),
        pl.when(value == "antiplatelet").then(latest(reads_as("stopped") & own, CLASS)),
        pl.when(oral).then("all_ended"),
        pl.when(oral & ((value == "anticoagulant") | only_harmed)).then(latest(stopped, place="sentence_start")),
        # To stop warfarin says nothing of `a DOAC`.
        pl.when(oral & whole_class).then(latest(stopped, CLASS, place="sentence_start")),
        pl.when(oral & whole_class & ~anywhere(oral & votes & firm & ~harmed)).then(latest(oral & ended)),
        pl.when(concept.is_in(ANTIARRHYTHMICS)).then(pl.max_horizontal("rhythm_stopped", latest(no_antiarrhythmic))),
        pl.when(oral | (concept == "antiplatelet")).then("thinners_stopped"),
        pl.when(concept == "antiplatelet").then(latest(oral & taken & pl.col("is_alone"))),
    )
    # A doubt about `an anticoagulant` further up does not undo the letter's closing dose of one.
    is_home = (section == "home_drugs") & anywhere(oral & whole_class & ended & (rule != "absent_drug"))
    closes = (
        ~is_home
        & anywhere(oral & taken & dosed & late & (start > pl.col("last_end")), DRUG)
        & ~anywhere(stopped & whole_class)
    )
    return drugs.with_columns(overruled=pl.max_horizontal("last_ended", "all_stopped", pl.when(~closes).then(by_class)))


def given_up(bled: pl.Expr) -> pl.Expr:
    """After a closure of the appendage, or a bleed that sets it weighing, a letter says so if the drug goes on."""
    is_a_word = whole_class & (said.is_null() | (rule == "only_named")) & (weight < AT_DISCHARGE)
    given = oral & taken & ~is_a_word
    weighed = (last_place(oral & is_a_word) > last_place(given)).fill_null(False)
    goes_on = given & ~harmed & ((weight >= AT_DISCHARGE) | comes_back)
    closing = given & ~harmed & late
    closed = pl.col("closed_at").is_not_null()
    dosed_since = (
        given & dosed & reads_as("active", "described") & (start > pl.col("closed_at")) & (section != "history")
    )
    return oral & (
        (closed & ~anywhere(goes_on | (closing & dosed) | dosed_since))
        | (bled & weighed & ~anywhere(goes_on | closing))
    )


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
