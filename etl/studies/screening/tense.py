"""Whether an undated mention is of the note's own time, where the reader's cues and headings leave that wrong."""

import polars as pl
from polars import col

from etl.text.dates.events import REACH
from etl.text.dates.phrases import wording
from etl.text.rules import Rules
from etl.text.version import LANGUAGES


def with_tense(mentions: pl.DataFrame, texts: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """An infarct or a stroke that is only listed or referred to (`HTN, MI, gout`, `his MI`) is of an unknown time.

    Under the history, `stable angina` and `admitted with an MI` are still current.
    """
    library = rules.library
    can_be_old = [
        name for name in library.concepts if any(library.concepts[each].history for each in library.family(name))
    ]
    start = col("start").cast(pl.Int64)
    rows = mentions.join(texts.select("note_id", "text", "language"), on="note_id", how="left", maintain_order="left")
    rows = rows.with_columns(
        before=col("text").str.slice((start - REACH).clip(0), start.clip(upper_bound=REACH)),
        after=col("text").str.slice("end", REACH),
    )
    is_old = is_listed() | has_words("before", r"\b(?:{referred_to})[ -]?$")
    is_current = has_words("before", r"\b(?:(?:{going_on}) |(?:{presenting})\b[^.;\n]*)$") | has_words(
        "after", r"^ ?\((?:{going_on})\)"
    )
    time = (
        pl.when(col("concept").is_in(can_be_old) & is_old)
        .then(pl.lit("past"))
        .when(col("section").eq_missing("history") & is_current)
        .then(pl.lit("current"))
    )
    return rows.with_columns(time=time.otherwise("time")).drop("text", "language", "before", "after")


def has_words(side: str, pattern: str) -> pl.Expr:
    """`pattern` names keys of the languages' date files."""
    return pl.any_horizontal(
        (col("language") == language) & col(side).str.contains("(?i)" + pattern.format_map(wording(language)))
        for language in LANGUAGES
    )


def is_listed() -> pl.Expr:
    before, after = col("before").str, col("after").str
    in_a_row = before.contains(r"(?:,|:| -) *$") & after.contains(r"^ *,") | (
        before.contains(r", *$") & after.contains(r"^ *(?:[.;\r\n]|$)")
    )
    # The first line under a heading or a date may be the reason for the stay.
    on_a_line = before.contains(r"[^:\s\d]\s*\n *(?:[-*•]|\d+[.)])? *$") & after.contains(r"^[ .]*(?:[\r\n]|$)")
    with_count_or_year = after.contains(r"^s? ?x ?\d|^ \d\d(?:[,;]|\.?\s*$|\.\s)")
    return in_a_row | on_a_line | with_count_or_year
