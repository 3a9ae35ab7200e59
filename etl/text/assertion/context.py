"""A mention's three axes: whether it is so, when, and of whom."""

import polars as pl

from etl.text.assertion.answers import read_answers
from etl.text.assertion.conditions import INDEFINITE, ITEM_ENDS, OWN_NEXT_ITEM
from etl.text.assertion.distances import after, before, measure
from etl.text.assertion.forms import read_forms
from etl.text.assertion.presence import PRESENCE
from etl.text.assertion.run_ons import without_run_ons
from etl.text.assertion.scopes import Rule, answer, decide, follows
from etl.text.extraction.leading_words import VALUES
from etl.text.folding import cut
from etl.text.frames import only_where
from etl.text.matching.cues import Cues
from etl.text.names import MARGINS
from etl.text.rules import SCALES, Rules

# fmt: off
TIME = (
    Rule("no_longer", "past", trigger="anymore_after", after=1, example="nl: Geen [VKF] meer."),
    Rule("dated", "past", trigger="past_after", after=3, stops=ITEM_ENDS, when=before("present") > 1,
         example="en: [Stroke] in 2009."),
    Rule("history_of", "past", trigger="past", before=30, stops=("clause", "verb", "present"),
         when=~pl.col("concept").is_in(VALUES) | (before("past") <= 10),
         example="en: History of [stroke]."),
    Rule("now", "current", trigger="present", before=8, stops=("clause", "past"), example="en: PMH: now [AF]."),
)
SUBJECT = (
    Rule("relative", "other", trigger="relative", before=24, stops=("patient",), when=~OWN_NEXT_ITEM,
         example="en: Her son has [AF]."),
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
    "surgical": near("surgery", 18),
    "corrects": near("correction", 20),  # `This is MAT, and not AF` takes back what was said before.
    "hearsay": near("hearsay", 20),  # What a referrer or a watch called AF is not yet a finding.
    "general": (near("rule", 16) & INDEFINITE) | follows("condition", 20) | follows("modal", 20),
    "supposed": follows("condition", 4),
    "told": follows("patient", 20),
    "owned": ~INDEFINITE,
}

QUOTED = r"""[\s(]["'][a-z][a-z\s.-]*["'][^a-z]?$"""


def read_context(
    mentions: pl.DataFrame, cues: Cues, sentences: pl.DataFrame, cased: pl.Series, lower: pl.Series, rules: Rules
) -> pl.DataFrame:
    """Adds the axes and SIGNS, and the `rule` and the cue that decided."""
    section, form = pl.col("section"), pl.col("form")
    signs = measure(mentions, cues, pl.col("concept").is_in(["af", *SCALES]) | (section == "instructions"), SIGNS)
    decided = mentions.pipe(decide, cues, presence=PRESENCE).pipe(without_run_ons, cased, rules)
    decided = decide(decided, cues, time=TIME, subject=SUBJECT)
    forms = read_answers(mentions, lower, rules).fill_null(read_forms(mentions, sentences, lower, rules)).alias("form")
    decided = decided.with_columns(forms, in_quotes=in_quotes(mentions, lower))
    by_form = pl.when(form == "ticked").then(answer("present")).when(form.is_not_null()).then(answer("absent"))
    by_layout = {  # Where no cue decides.
        "own_denial": ("absent", pl.col("value") == "denied"),  # As `nonsmoker` holds.
        "under_denied": ("absent", section == "denied"),
        "under_differential": ("uncertain", section == "differential"),
        "quoted": ("uncertain", pl.col("in_quotes")),
        "warning": ("hypothetical", (section == "instructions") & ~pl.col("told")),  # Of what may come.
        **{margin: ("hypothetical", section == margin) for margin in MARGINS},
    }
    labels = (pl.when(holds).then(answer(label)) for label, holds in by_layout.values())
    names = (pl.when(holds).then(pl.lit(name)) for name, (_, holds) in by_layout.items())
    decided = only_where(
        decided.hstack(signs.fill_null(False)),
        pl.any_horizontal(holds for _, holds in by_layout.values()),
        layout=pl.coalesce(labels),
        layout_rule=pl.coalesce(names),
    )
    return decided.select(
        *mentions.columns,
        *SIGNS,
        pl.coalesce(by_form, "presence", "layout", answer("present")).alias("presence"),
        pl.col("time").fill_null(pl.when(section == "history").then(answer("past")).otherwise(answer("current"))),
        pl.col("subject").fill_null(pl.when(section == "family").then(answer("other")).otherwise(answer("patient"))),
        rule=pl.coalesce(form, "presence_rule", "layout_rule", "subject_rule", "time_rule"),
        cue_at=pl.when(form.is_null()).then(pl.coalesce("presence_cue", "subject_cue", "time_cue")),
        placed_in_past=pl.col("time").eq_missing("past"),
    )


def in_quotes(mentions: pl.DataFrame, lower: pl.Series) -> pl.Series:
    """Whether AF is quoted, as somebody else's word for it."""
    around = cut(lower, (pl.col("start") - 20).clip(0), pl.col("end") + 2)
    return only_where(mentions, pl.col("concept") == "af", quoted=around.str.contains(QUOTED))["quoted"]
