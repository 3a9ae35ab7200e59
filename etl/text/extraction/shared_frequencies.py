"""A frequency that serves several drugs. The capital letters in the patterns are those of dose_words.py."""

import polars as pl

from etl.text.extraction.dose_words import symbols, times_a_day
from etl.text.folding import across_lines, cut, for_folded_text
from etl.text.frames import only_where, rows_where, skipped_if_empty
from etl.text.rules import Rules

LABEL_ABOVE = r"\n([^\n:]{1,40}):(?:[^:\n]|\n *[^:\n])*$"
BARE_LABEL_ABOVE = r"\n([a-z' ]{3,20})\n(?:[^\n]*[0-9][^\n]*\n)*[^\n:]*$"
HEADING_ABOVE = r"((?:[^,;.\n]|\.\d)*)(?:,[^\n.]*:)?\n(?:[^\n]+\n)*[^\n]*$"
LONGEST_LIST = 300  # Characters from a heading to a drug beneath it.
WORDINGS = ("for_all", "label", "time_of_day")

strength, start = pl.col("strength"), pl.col("start")


def with_shared_frequencies(drugs: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Fills `daily_mg` from `Twice daily: ...` or `..., all once daily`, or as the sum under each meal or hour."""
    rows = rows_where(drugs, strength.is_not_null() & pl.col("daily_mg").is_null())
    lacking = drugs.select("note", "value", "strength", "start", "sentence_start", "sentence_end", "line")[rows]
    return drugs.with_columns(drugs["daily_mg"].clone().scatter(rows, shared_doses(lacking, lower, rules).to_series()))


@skipped_if_empty
def shared_doses(drugs: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    sentence = cut(lower, pl.col("sentence_start"), pl.col("sentence_end")).str
    above = cut(lower, (start - LONGEST_LIST).clip(0), start).str
    each = rf"[,(] ?{rules.words('each_of_them')} "
    is_an_item = ~pl.col("line").str.contains(for_folded_text(r"\.\s*$"))  # A story may have a time for a label too.
    found = drugs.with_columns(
        for_all=pl.coalesce(
            sentence.extract(across_lines(f"{each}([^,;]*)")), above.extract(for_folded_text(each + HEADING_ABOVE))
        ),
        label=sentence.extract("^([^:,]{3,30}):"),
        time_of_day=pl.when(is_an_item).then(pl.coalesce(above.extract(BARE_LABEL_ABOVE), above.extract(LABEL_ABOVE))),
    )
    # All in one column, as each call compiles every pattern anew.
    texts = pl.concat(found[name] for name in WORDINGS).to_frame("text")
    often = rules.words("twice_daily", "once", "daily", "morning", "noon", "evening")
    may_tell = pl.col("text").str.contains(across_lines(rf"\d|\b{often}\b"))
    texts = only_where(texts, may_tell, text=symbols(pl.col("text"), rules))
    found = found.with_columns(
        texts["text"].slice(at * found.height, found.height).alias(name) for at, name in enumerate(WORDINGS)
    )
    for_all, label, time_of_day = map(pl.col, WORDINGS)
    shared = pl.coalesce(
        pl.when(label.str.contains("^[^a-z]*(?:F|D|M.*E)[^a-z]*$")).then(label),
        pl.when(for_all.str.contains("^[^a-z]*[FDME]")).then(for_all),
    )
    at_each_time = (strength.filter(time_of_day.str.contains(time)).first().over("note", "value") for time in "MNE")
    total = pl.when(time_of_day.str.contains("[MNE]")).then(pl.sum_horizontal(at_each_time))
    return found.select(daily_mg=pl.coalesce(strength * times_a_day(shared), total))
