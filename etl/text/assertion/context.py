"""A mention's three axes: whether it is so, when, and of whom."""

import polars as pl

from etl.text.assertion.presence import PAUSES, WHETHER
from etl.text.assertion.scopes import Questions, Scope, answer
from etl.text.extraction.drugs import drug_classes
from etl.text.folding import cut
from etl.text.frames import is_among
from etl.text.matching.cues import Cues
from etl.text.rules import SCALES, lab_tests

TIME = (
    Scope("past", "anymore_after", 1),
    Scope("past", "past_after", 3, ("clause", *PAUSES)),
    Scope("past", "past", 30, ("clause", "verb", "present")),
    Scope("current", "present", 8, ("clause", "past")),
)

SUBJECT = (
    Scope("other", "relative", 24, ("patient",)),
    Scope("other", "relative_near", 10, ("patient", "comma", "clause")),
    Scope("other", "relative_after", 4, ("clause", "comma", "patient")),
)


def anywhere(role: str, reach: int) -> tuple[Scope, Scope]:
    return Scope("yes", role, reach), Scope("yes", role, reach, side="after")


# What else a sentence holds, which the note's fields need to know.
SIGNS = {
    "observed": anywhere("observation", 20),  # `No AF on the Holter` does not contradict a diagnosis.
    "surgical": anywhere("surgery", 12),
    "corrects": anywhere("correction", 20),  # `This is MAT, and not AF` takes back what was said before.
    "general": (*anywhere("rule", 16), Scope("yes", "condition", 20), Scope("yes", "modal", 20)),
    "supposed": (Scope("yes", "condition", 4),),
    "told": (Scope("yes", "patient", 20),),
}

WHEN_AND_WHO, WHAT_ELSE = Questions(time=TIME, subject=SUBJECT), Questions(**SIGNS)

QUOTED = r"""[\s(]["'][a-z][a-z\s.-]*["'][^a-z]?$"""
MINUS_BEFORE = r"(?:[,:] ?-|\([ -]\) ?|\[ \] ?)$"
MINUS_AFTER = r"^ ?- ?(?:[,;.\r\n]|$)"


def read_context(mentions: pl.DataFrame, cues: Cues, lower: pl.Series) -> pl.DataFrame:
    needs_signs = pl.col("concept").is_in(["af", *SCALES]) | (pl.col("section") == "instructions")
    mentions = mentions.pipe(WHETHER.ask, cues).pipe(WHEN_AND_WHO.ask, cues).pipe(WHAT_ELSE.ask, cues, needs_signs)
    section = pl.col("section")
    minus, in_quotes = signs_around(mentions, lower)
    by_layout = (
        pl.when((section == "denied") | minus)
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


def signs_around(mentions: pl.DataFrame, lower: pl.Series) -> list[pl.Series]:
    """Whether a finding has a minus sign, as in `DM -`; and whether AF is quoted, as somebody else's word for it."""
    start, end = pl.col("start"), pl.col("end")
    findings = mentions.select("concept", "note", "start", "end", "sentence_start").with_row_index("row")
    findings = findings.filter(~pl.col("concept").is_in([*lab_tests(), *drug_classes(), *SCALES, "age", "sex"]))
    minus = cut(lower, (start - 4).clip(pl.col("sentence_start")), start).str.contains(MINUS_BEFORE)
    minus |= cut(lower, end, end + 4).str.contains(MINUS_AFTER)
    quoted = findings.filter(concept="af").filter(cut(lower, (start - 20).clip(0), end + 2).str.contains(QUOTED))
    rows = pl.int_range(mentions.height, dtype=pl.UInt32, eager=True)
    return [is_among(rows, found["row"]) for found in (findings.filter(minus), quoted)]
