"""Whether a mention is affirmed, when it holds, and whom it is about. The first scope that holds decides."""

import polars as pl

from etl.text.cues import FAR, Scope, after, apply_scopes, before

NEGATIONS = ("negation", "negation_list", "negation_near")
DOUBTS = ("doubt", "doubt_near")
BREAKS = ("clause", "verb")
PAUSES = ("comma", "and")


def along_a_list(role: str) -> pl.Expr:
    """A cue passes a comma only in a list that `or` closes: `no stroke, TIA or bleed`, but not `no stroke, AF`."""
    closes_later = (after("or") <= 16) & (after("or") < after(*BREAKS, *NEGATIONS, "link"))
    return ((before(role) <= 7) & (before(role) < before(*PAUSES))) | (before("or") <= 4) | closes_later


BARE_ITEM = (before("comma") <= 3) & ((after("comma") == 1) | (after("and") == 1) & (before("and") == FAR))

PRESENCE = (
    Scope("absent", "answer_no_after", 2, (*PAUSES, "verb")),
    Scope("hypothetical", "purpose_after", 1),
    Scope("uncertain", "doubt_near_after", 1),
    Scope("uncertain", "unclear_after", 2, PAUSES, when=before(*NEGATIONS) <= 5),
    Scope("uncertain", "unclear", 4, PAUSES, when=before(*NEGATIONS) <= before("unclear") + 3),
    Scope("uncertain", "doubt_near", 3, (*BREAKS, *PAUSES, *NEGATIONS, "link")),
    Scope("uncertain", "doubt", 24, (*BREAKS, *NEGATIONS, "link"), when=along_a_list("doubt")),
    Scope("absent", "negation_near", 1),
    Scope("absent", "negation_list", 40, (*BREAKS, *DOUBTS, "link")),
    Scope("absent", "negation", 40, (*BREAKS, *DOUBTS, "link"), when=along_a_list("negation")),
    Scope("hypothetical", "purpose", 16, (*BREAKS, "link"), when=along_a_list("purpose") | (before("and") == 1)),
    Scope("hypothetical", "condition", 30, ("clause",), when=before("condition") < before("comma")),
    Scope("hypothetical", "condition", 40, BREAKS, when=along_a_list("condition")),
    Scope("uncertain", "doubt_after", 6, ("clause", "comma", "link", "and", "negation_after")),
    Scope("absent", "negation_after", 6, ("clause", "comma", "link", "and")),
    Scope("hypothetical", "condition_after", 4, ("clause", "comma")),
)

TIME = (
    Scope("past", "past_after", 3, ("clause", *PAUSES)),
    Scope("past", "past", 30, ("clause", "verb", "present")),
    Scope("current", "present", 8, ("clause", "past")),
)

SUBJECT = (
    Scope("other", "relative", 24, ("patient",)),
    Scope("other", "relative_after", 4, ("clause", "comma", "patient")),
)

# `No AF on the Holter` speaks of a recording, and does not contradict a diagnosis.
OBSERVED = (Scope("yes", "observation", 20), Scope("yes", "observation", 12, side="after"))
SURGICAL = (Scope("yes", "surgery", 14), Scope("yes", "surgery", 8, side="after"))


def read_context(mentions: pl.DataFrame, cues: pl.DataFrame) -> pl.DataFrame:
    mentions = apply_scopes(
        mentions, cues, presence=PRESENCE, time=TIME, subject=SUBJECT, observed=OBSERVED, surgical=SURGICAL
    )
    section = pl.col("section")
    return mentions.with_columns(
        pl.col("presence").fill_null("present"),
        pl.col("time").fill_null(pl.when(section == "history").then(pl.lit("past")).otherwise(pl.lit("current"))),
        pl.col("subject").fill_null(pl.when(section == "family").then(pl.lit("other")).otherwise(pl.lit("patient"))),
        observed=pl.col("observed").is_not_null() | section.is_in(["tests", "exam"]),
        cue_at=pl.coalesce("presence_cue", "subject_cue", "time_cue"),
        placed_in_past=pl.col("time").eq_missing("past"),
    ).drop("presence_cue", "time_cue", "subject_cue", "observed_cue", "surgical_cue")
