"""Whether a mention is affirmed, when it holds, and whom it is about. The first scope that holds decides."""

import polars as pl

from etl.text.cues import Scope, after, apply_scopes, before

NEGATIONS = ("negation", "negation_list", "negation_near")
DOUBTS = ("doubt", "doubt_list", "doubt_near")
BREAKS = ("clause", "verb", "which")
PAUSES = ("comma", "and")
ELSEWHERE = (*BREAKS, "link", "definite")


def along_a_list(role: str, reach: int = 7) -> pl.Expr:
    """A cue passes a comma only in a list that `or` closes: `no stroke, TIA or bleed`, but not `no stroke, AF`."""
    closes_later = (after("or") <= 24) & (after("or") <= after(*BREAKS, *NEGATIONS, "link"))
    return ((before(role) <= reach) & (before(role) < before(*PAUSES))) | (before("or") <= 4) | closes_later


# `No findings suggestive of AF` is a denial.
DOUBT_DENIED = (before(*NEGATIONS) <= before(*DOUBTS) + 5) & (before(*NEGATIONS) < before(*BREAKS, *PAUSES))
NOT_AFFIRMED = (after("affirmed_after") > 1) | (before(*NEGATIONS) < before("comma"))
# In `with his known AF, ischaemia was excluded`, the cue has a subject of its own.
IS_SUBJECT = before("link", "definite") > 2

PRESENCE = (
    Scope("absent", "answer_no_after", 2, (*PAUSES, "verb")),
    Scope("hypothetical", "purpose_after", 1),
    Scope("uncertain", "doubt_near_after", 1),
    Scope("uncertain", "unclear_after", 2, PAUSES, when=before(*NEGATIONS) <= 5),
    Scope("uncertain", "unclear", 4, PAUSES, when=before(*NEGATIONS) <= before("unclear") + 4),
    Scope("uncertain", "doubt_near", 3, (*ELSEWHERE, *PAUSES, *NEGATIONS), when=~DOUBT_DENIED),
    Scope("uncertain", "doubt", 24, (*ELSEWHERE, *NEGATIONS), when=along_a_list("doubt") & ~DOUBT_DENIED),
    Scope("uncertain", "doubt_list", 30, (*ELSEWHERE, *NEGATIONS)),
    Scope("absent", "negation_near", 1),
    Scope("absent", "negation_list", 150, ELSEWHERE, when=NOT_AFFIRMED),
    Scope("absent", "negation", 60, ELSEWHERE, when=along_a_list("negation") & NOT_AFFIRMED),
    Scope("hypothetical", "purpose", 16, ELSEWHERE, when=along_a_list("purpose") | (before("and") == 1)),
    Scope("hypothetical", "purpose_list", 80, ELSEWHERE),
    Scope("hypothetical", "condition", 30, ("clause", "definite"), when=before("condition") < before("comma")),
    Scope("hypothetical", "condition", 60, ELSEWHERE, when=along_a_list("condition")),
    Scope("uncertain", "doubt_after", 7, ("clause", *PAUSES, "negation_after"), when=IS_SUBJECT),
    Scope("absent", "negation_after", 7, ("clause", *PAUSES), when=IS_SUBJECT | (after("negation_after") <= 2)),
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
