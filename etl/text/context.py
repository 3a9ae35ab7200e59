"""Whether a mention is affirmed, when it holds, and whom it is about. The first scope that holds decides."""

import polars as pl

from etl.text.cues import Questions, Scope, after, answer, before
from etl.text.folding import cut
from etl.text.rules import SCALES

NEGATIONS = ("negation", "negation_list", "negation_near", "negation_opening")
DOUBTS = ("doubt", "doubt_list", "doubt_near")
BREAKS = ("clause", "verb", "which")
PAUSES = ("comma", "and")
ELSEWHERE = (*BREAKS, "link", "definite")


def along_a_list(role: str, reach: int = 7) -> pl.Expr:
    """A cue passes a comma only in a list that `or` closes: `no stroke, TIA or bleed`, but not `no stroke, AF`."""
    closed_just_now = (before("or") <= 4) & (before("or") < before(role))
    closes_later = (after("or") <= 24) & (after("or") <= after(*BREAKS, *NEGATIONS, "link"))
    return ((before(role) <= reach) & (before(role) < before(*PAUSES))) | closed_just_now | closes_later


def in_one_clause(role: str) -> pl.Expr:
    return (before(role) < before("verb")) | (before(role) < before("comma"))


BARE_ITEM = (before("comma") == 1) & (after(*PAUSES) == 1)
# `If her AF returns` takes the AF as read.
NOT_TAKEN_AS_READ = before("definite") > 1
# `No findings suggestive of AF` is a denial.
DOUBT_DENIED = (before(*NEGATIONS) <= before(*DOUBTS) + 5) & (before(*NEGATIONS) < before(*BREAKS, *PAUSES))
NOT_AFFIRMED = (after("affirmed_after") > 1) | (before(*NEGATIONS) < before("comma"))
# In `with his known AF, ischaemia was excluded`, the cue has a subject of its own.
IS_SUBJECT = before("link", "definite") > 2

PRESENCE = (
    Scope("absent", "answer_no_after", 3, (*PAUSES, "verb", "link"), when=IS_SUBJECT),
    Scope("absent", "retraction_after", 14, ("and", "verb", "link"), when=NOT_TAKEN_AS_READ),
    Scope("hypothetical", "purpose_after", 1),
    Scope("uncertain", "doubt_near_after", 1),
    Scope("uncertain", "unclear_after", 2, PAUSES, when=before(*NEGATIONS) <= 5),
    Scope("uncertain", "unclear", 4, PAUSES, when=before(*NEGATIONS) <= before("unclear") + 4),
    Scope("uncertain", "doubt_near", 3, (*ELSEWHERE, *PAUSES, *NEGATIONS), when=~DOUBT_DENIED),
    Scope("uncertain", "doubt", 24, (*ELSEWHERE, *NEGATIONS), when=along_a_list("doubt") & ~DOUBT_DENIED),
    Scope("uncertain", "doubt_list", 30, ("clause", *NEGATIONS), when=NOT_TAKEN_AS_READ & in_one_clause("doubt_list")),
    Scope("absent", "negation_near", 1),
    Scope("absent", "negation_list", 150, ELSEWHERE, when=NOT_AFFIRMED),
    Scope("absent", "negation", 60, ELSEWHERE, when=along_a_list("negation") & NOT_AFFIRMED),
    Scope("absent", "negation_opening", 16, ELSEWHERE, when=BARE_ITEM),
    Scope("hypothetical", "purpose", 16, ELSEWHERE, when=along_a_list("purpose") | (before("and") == 1)),
    Scope("hypothetical", "purpose", 40, ELSEWHERE, when=BARE_ITEM & (before("purpose") > 3)),
    Scope("hypothetical", "purpose_list", 80, ("verb", "definite")),
    Scope("hypothetical", "condition", 30, ("clause", "comma"), when=NOT_TAKEN_AS_READ),
    Scope("hypothetical", "condition", 60, ELSEWHERE, when=along_a_list("condition")),
    Scope("uncertain", "doubt_after", 10, ("clause", *PAUSES, "negation_after"), when=IS_SUBJECT),
    Scope(
        "absent",
        "negation_after",
        7,
        ("clause", *PAUSES),
        when=IS_SUBJECT | ((after("negation_after") <= 2) & NOT_TAKEN_AS_READ),
    ),
    Scope("uncertain", "doubt_far_after", 14, ("and", "verb")),
    Scope("hypothetical", "condition_after", 5, ("clause", "comma", "link"), when=NOT_TAKEN_AS_READ),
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


def anywhere(role: str, reach: int) -> tuple[Scope, Scope]:
    return Scope("yes", role, reach), Scope("yes", role, reach, side="after")


# What else a sentence holds, which the note's fields need to know.
SIGNS = {
    "observed": anywhere("observation", 20),  # `No AF on the Holter` does not contradict a diagnosis.
    "surgical": anywhere("surgery", 12),
    "corrects": anywhere("correction", 20),  # `This is MAT, and not AF` takes back what was said before.
    "general": (*anywhere("rule", 16), Scope("yes", "condition", 20)),
    "supposed": (Scope("yes", "condition", 4), Scope("yes", "purpose", 2)),
    "told": (Scope("yes", "patient", 20),),
}

WHETHER, WHEN_AND_WHO, WHAT_ELSE = (
    Questions(presence=PRESENCE),
    Questions(time=TIME, subject=SUBJECT),
    Questions(**SIGNS),
)

MINUS_BEFORE = r"(?:[,:] ?-|\(-\) ?)$"
MINUS_AFTER = r"^ ?- ?(?:[,;.\r\n]|$)"


def read_context(mentions: pl.DataFrame, cues: pl.DataFrame, lower: pl.Series) -> pl.DataFrame:
    needs_signs = pl.col("concept").is_in(["af", *SCALES]) | (pl.col("section") == "instructions")
    mentions = mentions.pipe(WHETHER.ask, cues).pipe(WHEN_AND_WHO.ask, cues).pipe(WHAT_ELSE.ask, cues, needs_signs)
    section, start, end = pl.col("section"), pl.col("start"), pl.col("end")
    minus = cut(lower, (start - 4).clip(pl.col("sentence_start")), start).str.contains(MINUS_BEFORE)
    minus |= cut(lower, end, end + 4).str.contains(MINUS_AFTER)
    by_layout = (
        pl.when(minus | (section == "denied"))
        .then(answer("absent"))
        .when((section == "instructions") & pl.col("told").is_null())  # Mostly warnings of what may come.
        .then(answer("hypothetical"))
        .otherwise(answer("present"))
    )
    return mentions.with_columns(
        pl.col("presence").fill_null(by_layout),
        pl.col("time").fill_null(pl.when(section == "history").then(answer("past")).otherwise(answer("current"))),
        pl.col("subject").fill_null(pl.when(section == "family").then(answer("other")).otherwise(answer("patient"))),
        pl.col(*SIGNS).is_not_null(),
        cue_at=pl.coalesce("presence_cue", "subject_cue", "time_cue"),
        placed_in_past=pl.col("time").eq_missing("past"),
    ).drop(f"{axis}_cue" for axis in ("presence", "time", "subject", *SIGNS))
