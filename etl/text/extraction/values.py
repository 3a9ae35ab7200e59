"""Measured values in prose and in tables."""

import polars as pl

from etl.text.assertion.scopes import answer
from etl.text.extraction.continuations import with_rows_beneath, with_sequels
from etl.text.extraction.leading_words import DAILY, in_context
from etl.text.extraction.moments import LATEST, PAST
from etl.text.extraction.numbers import without_dates
from etl.text.extraction.panels import share_panels, share_values
from etl.text.extraction.series import holding, read_series
from etl.text.extraction.units import as_number
from etl.text.folding import cut, for_folded_text
from etl.text.frames import only_where, skipped_if_empty, spread
from etl.text.layout.results import newest_first, table_cells
from etl.text.rules import Rules

WINDOW = 170
BLANK = r"^[ \t\r\n,]*[^0-9,;_]*__"
BLANK_DATE = r"^ *(?:on|in) _+ (?:was|is) [0-9]"  # MIMIC removes dates too.
SUPPOSE_NO_VALUE = ("warning", "letterhead", "modal_after")  # Rules that make other mentions hypothetical.
NAMES_NEED_A_VALUE = 3  # Letters. Shorter names mean too many other things.

start, end, window, number = pl.col("start"), pl.col("end"), pl.col("window"), pl.col("number")


@skipped_if_empty
def read_labs(labs: pl.DataFrame, sentences: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Adds `number`, its `moment`, and the `lowest` of its series.

    The `value` is a `>` or `<` before the number, or `blank` where it was removed from the note.
    """
    labs = (
        with_windows(labs, lower)
        .pipe(with_rows_beneath, lower, rules)
        .pipe(with_sequels, lower, rules)
        .pipe(share_values, rules)
        .remove(pl.col("concept").is_in(rules.skipped))
        .pipe(share_panels, lower)
        .pipe(table_cells, lower, rules)
        .with_row_index("row")
    )
    labs = labs.with_columns(blank=window.str.contains(BLANK) & ~window.str.contains(BLANK_DATE))
    windows = labs.filter(~pl.col("blank"), window.str.contains("[0-9]"))
    windows = without_dates(windows.select("row", window, test=pl.col("concept").cast(pl.String)), rules)
    values = read_series(windows, rules)
    in_tables = labs[values.filter("in_cells")["row"].unique()]
    reversed_rows = in_tables.filter(newest_first(in_tables, lower, rules))["row"]
    found = holding(values.with_columns(newest_first=pl.col("row").is_in(reversed_rows.implode())))
    found = found.hstack(
        labs.select("note", "sentence", "start", "end", "sentence_start", "sentence_end", "concept", "section")[
            found["row"]
        ]
    )
    found = in_context(found, sentences, lower, rules)
    labs = labs.hstack(spread(found.drop("row"), found["row"], labs.height))
    in_a_series = pl.when(number.is_not_null()).then(pl.struct("sentence", "concept")).shift().forward_fill()
    labs = labs.filter(pl.col("value").ne_missing("unit") | in_a_series.ne_missing(pl.struct("sentence", "concept")))
    # A value was measured, whatever else its sentence denies, and also among the patient's instructions.
    supposed, moment = pl.col("presence") == "hypothetical", pl.col("moment")
    is_an_aside = ~pl.col("is_first") & (moment >= LATEST).fill_null(False)  # `if it passes 75 kg (now 72 kg)`
    measured = number.is_not_null() & (~supposed | is_an_aside | pl.col("rule").is_in(SUPPOSE_NO_VALUE))
    is_daily = pl.col("concept").is_in(DAILY)  # No letter gives these of a relative.
    labs = labs.with_columns(
        value=pl.when("blank").then(pl.lit("blank")).otherwise("sign"),
        presence=pl.when(measured).then(answer("present")).otherwise("presence"),
        subject=pl.when(is_daily, pl.col("section") != "family").then(answer("patient")).otherwise("subject"),
        unnamed=pl.col("value").eq_missing("unit"),
        moment=moment.fill_null(pl.when(supposed & (pl.col("rule") == "warning")).then(PAST)),  # It may be a limit.
        rule=pl.when(measured).then(pl.lit("measured")).otherwise("rule"),
    )
    is_short = (end - start <= NAMES_NEED_A_VALUE) | (pl.col("concept") == "weight_kg")
    kept = labs.filter(~is_short | number.is_not_null() | pl.col("value").is_not_null())
    return kept.drop("row", "window", "more", "blank", "sign", "is_first")


def with_windows(labs: pl.DataFrame, lower: pl.Series) -> pl.DataFrame:
    """The text up to the next test. A term with the value `unit` has its number before it: `68 kg`."""
    by_unit, sentence = pl.col("value").eq_missing("unit"), pl.col("sentence")
    next_name = {name: pl.when(~by_unit).then(name).shift(-1).backward_fill() for name in ("sentence", "start")}
    same_sentence = (sentence == next_name["sentence"]) & ~by_unit
    digits = cut(lower, pl.when(by_unit).then(start - 8).clip(0), end).str.extract(
        r"(?:[<>\x0e\x0f] ?)?[0-9][0-9.,]*[ \r\n-]*[a-z%][a-z/ \r\n]*$", 0
    )
    labs = labs.with_columns(opens=end - digits.str.len_bytes().cast(pl.Int32).fill_null(0))
    labs = labs.with_columns(start=pl.min_horizontal(start, "opens"))
    stop = pl.min_horizontal("sentence_end", end + WINDOW, pl.when(same_sentence).then(next_name["start"]))
    labs = labs.with_columns(window=cut(lower, pl.col("opens"), stop), more=same_sentence.fill_null(False))
    # The value of `creat.` or of a name on a line of its own stands in the next sentence.
    shortened = (end - start <= len("kreat")) & window.is_in([". ", ".: ", "."])
    label = window.str.contains(r"^ *:? *\r?\n[ \t]*$") & (
        (start == pl.col("sentence_start")) | window.str.contains(":")
    )
    following = cut(lower, pl.col("sentence_end"), pl.col("sentence_end") + WINDOW)
    value = following.str.extract(r"^[: ]*(?:\([a-z/% ]+\) *)?[0-9][^\n]*?(?:\n|\. |$)", 0)
    is_item = following.str.contains(r"^[0-9]+[.)] ")
    labs = only_where(labs, shortened | label, next=pl.when(~is_item).then(" " + value))
    return labs.with_columns(window=pl.coalesce("next", window)).drop("opens", "next")


def read_own_numbers(mentions: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """The numbers of terms that bring their own pattern."""
    following = cut(lower, end, pl.min_horizontal("sentence_end", end + WINDOW))
    patterns = {at: term.number for at, term in enumerate(rules.terms) if term.number}
    numbers = [
        pl.when(pl.col("term") == at).then(following).str.extract(for_folded_text(rf"^[\s:=]*(?:{pattern})"))
        for at, pattern in patterns.items()
    ]
    if not numbers:
        return mentions
    return only_where(mentions, pl.col("term").is_in(list(patterns)), number=as_number(pl.coalesce(numbers)))
