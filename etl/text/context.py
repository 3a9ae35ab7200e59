"""A mention's three axes: whether it is so, when, and of whom."""

import polars as pl

from etl.text.cues import Questions, Scope, answer
from etl.text.folding import cut
from etl.text.presence import PAUSES, WHETHER
from etl.text.rules import SCALES

TIME = (
    Scope("past", "anymore_after", 1),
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

WHEN_AND_WHO, WHAT_ELSE = Questions(time=TIME, subject=SUBJECT), Questions(**SIGNS)

QUOTED = r"""[\s(]["'][a-z][a-z\s.-]*["'][^a-z]?$"""
MINUS_BEFORE = r"(?:[,:] ?-|\(-\) ?)$"
MINUS_AFTER = r"^ ?- ?(?:[,;.\r\n]|$)"


def read_context(mentions: pl.DataFrame, cues: pl.DataFrame, lower: pl.Series) -> pl.DataFrame:
    needs_signs = pl.col("concept").is_in(["af", *SCALES]) | (pl.col("section") == "instructions")
    mentions = mentions.pipe(WHETHER.ask, cues).pipe(WHEN_AND_WHO.ask, cues).pipe(WHAT_ELSE.ask, cues, needs_signs)
    section, start, end = pl.col("section"), pl.col("start"), pl.col("end")
    minus = cut(lower, (start - 4).clip(pl.col("sentence_start")), start).str.contains(MINUS_BEFORE)
    minus |= cut(lower, end, end + 4).str.contains(MINUS_AFTER)
    # Quotes give somebody else's word for it, or a machine's.
    around = cut(lower, pl.when(pl.col("concept") == "af").then((start - 20).clip(0)), end + 2)
    in_quotes = around.str.contains(QUOTED)
    by_layout = (
        pl.when(minus | (section == "denied"))
        .then(answer("absent"))
        .when((section == "differential") | in_quotes)
        .then(answer("uncertain"))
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
