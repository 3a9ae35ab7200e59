"""A mention's three axes: whether it is so, when, and of whom."""

import polars as pl

from etl.text.assertion.conditions import ITEM_ENDS
from etl.text.assertion.distances import after, measure
from etl.text.assertion.presence import PRESENCE
from etl.text.assertion.scopes import Rule, answer, decide, follows
from etl.text.extraction.drugs import drug_classes
from etl.text.folding import cut
from etl.text.frames import is_among
from etl.text.matching.cues import Cues
from etl.text.rules import SCALES, lab_tests

# fmt: off
TIME = (
    Rule("no_longer", "past", trigger="anymore_after", after=1, example="nl: Geen [VKF] meer."),
    Rule("dated", "past", trigger="past_after", after=3, stops=ITEM_ENDS, example="en: [Stroke] in 2009."),
    Rule("history_of", "past", trigger="past", before=30, stops=("clause", "verb", "present"),
         example="en: History of [stroke]."),
    Rule("now", "current", trigger="present", before=8, stops=("clause", "past"), example="en: PMH: now [AF]."),
)
SUBJECT = (
    Rule("relative", "other", trigger="relative", before=24, stops=("patient",), example="en: Her son has [AF]."),
    Rule("whose_relative", "other", trigger="relative_near", before=10, stops=("patient", "comma", "clause"),
         example="nl: Een man wiens moeder [VKF] had."),
    Rule("in_a_relative", "other", trigger="relative_after", after=4, stops=("clause", "comma", "patient"),
         example="en: [AF] in his father."),
)
# fmt: on


def near(role: str, reach: int) -> pl.Expr:
    return follows(role, reach) | (after(role) <= reach)


# What else a sentence holds, which the note's fields need to know.
SIGNS = {
    "observed": near("observation", 20),  # `No AF on the Holter` does not contradict a diagnosis.
    "surgical": near("surgery", 12),
    "corrects": near("correction", 20),  # `This is MAT, and not AF` takes back what was said before.
    "general": near("rule", 16) | follows("condition", 20) | follows("modal", 20),
    "supposed": follows("condition", 4),
    "told": follows("patient", 20),
}

QUOTED = r"""[\s(]["'][a-z][a-z\s.-]*["'][^a-z]?$"""
MINUS_BEFORE = r"(?:[,:] ?-|\([ -]\) ?|\[ \] ?)$"
MINUS_AFTER = r"^ ?- ?(?:[,;.\r\n]|$)"


def read_context(mentions: pl.DataFrame, cues: Cues, lower: pl.Series) -> pl.DataFrame:
    """Adds the axes and SIGNS, and the `rule` and the cue that decided."""
    section = pl.col("section")
    signs = measure(mentions, cues, pl.col("concept").is_in(["af", *SCALES]) | (section == "instructions"), SIGNS)
    decided = mentions.pipe(decide, cues, presence=PRESENCE).pipe(decide, cues, time=TIME, subject=SUBJECT)
    minus, in_quotes = signs_around(mentions, lower)
    by_layout = {  # Where no cue decides.
        "under_denied": ("absent", section == "denied"),
        "minus_sign": ("absent", minus),
        "under_differential": ("uncertain", section == "differential"),
        "quoted": ("uncertain", in_quotes),
        "warning": ("hypothetical", (section == "instructions") & ~pl.col("told")),  # Of what may come.
    }
    labels = (pl.when(holds).then(answer(label)) for label, holds in by_layout.values())
    names = (pl.when(holds).then(pl.lit(name)) for name, (_, holds) in by_layout.items())
    return decided.hstack(signs.fill_null(False)).select(
        *mentions.columns,
        *SIGNS,
        pl.coalesce("presence", *labels, answer("present")),
        pl.col("time").fill_null(pl.when(section == "history").then(answer("past")).otherwise(answer("current"))),
        pl.col("subject").fill_null(pl.when(section == "family").then(answer("other")).otherwise(answer("patient"))),
        rule=pl.coalesce("presence_rule", *names, "subject_rule", "time_rule"),
        cue_at=pl.coalesce("presence_cue", "subject_cue", "time_cue"),
        placed_in_past=pl.col("time").eq_missing("past"),
    )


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
