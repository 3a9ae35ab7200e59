"""The numbers that follow a test's name, and the one that holds: `2.1 on admission, 1.3 at discharge (0.6-1.2)`."""

import polars as pl

from etl.text.extraction.moments import EARLIER, HISTORY, LATEST, LEAVING, PAST, UNDATED, has, moments, says
from etl.text.extraction.numbers import ARROW, first, gap, join_ranges, lead, split_gaps, split_values, trail
from etl.text.extraction.ownership import own_values
from etl.text.extraction.units import in_canonical_unit
from etl.text.rules import Rules

GREATEST_LOSS = 45  # Kilograms.
NEVER_BOUNDED = ("creatinine", "weight_kg")  # A laboratory reports no `> 1.5`: that is a threshold.

moment = pl.col("moment")


def read_series(windows: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """From `row`, `test` and `window`, each number that is a value of the test, with its `sign` and `moment`."""
    values = split_values(windows, rules).pipe(split_gaps, rules).pipe(join_ranges, rules)
    values = values.with_columns(moment=moments(values["lead"] + " " + values["trail"], rules))
    values = values.with_columns(in_canonical_unit(values, rules))
    values = own_values(values.with_columns(measured=is_measured(rules)), rules)
    return values.filter("measured", pl.col("number").is_not_null()).select(
        "row",
        "number",
        "sign",
        moment=place_in_series(rules),
        first=first,
        in_cells=~first & has(gap, r"^[\s|/*hl()]*$"),
    )


def is_measured(rules: Rules) -> pl.Expr:
    """Not a reference range, a threshold, an aim or a difference."""
    bounded, is_range = pl.col("sign").is_not_null(), pl.col("upper").is_not_null()
    plain = (~bounded & ~is_range & pl.col("number").is_not_null()).any().over("row")
    bare = ~has(lead, f"[a-z]|{ARROW}") | (has(lead, r"[(\[] ?[a-z.]{1,12}[ :=<>]*$") & pl.col("moment").is_null())
    reference = (bounded | is_range) & bare & plain & (~first | (pl.col("test") != "lvef"))
    return ~pl.any_horizontal(
        reference,
        bounded & pl.col("test").is_in(NEVER_BOUNDED),
        says(lead, rules, "targets") | (~first & says(lead, rules, "if")),
        has(trail, rf"^ ?(?:[a-z]+ ){{1,2}}{rules.words('tolerated')}\b"),
        has(lead, rf"\b{rules.words('differences')}\b(?: [a-z]+){{0,2}}\W*$")
        & ~has(lead, rf"\b{rules.words('to')} ?$"),
        has(trail, rf"^ ?(?:[a-z]+ ){{0,2}}{rules.words('differences')}\b")
        & (pl.col("test") == "weight_kg")
        & (pl.col("number") < GREATEST_LOSS),
    )


def place_in_series(rules: Rules) -> pl.Expr:
    """A value's moment, as its neighbours change it: `back to baseline 1.1`, `1.1 (2.3)`, `2.4 today from 2.7`."""
    words, aside = rules.words, is_an_aside(rules)
    has_left = pl.when(moment == LEAVING).then("row").forward_fill() == pl.col("row")
    came_from = ~first & has(lead, rf"\b{words('from')} ?$")
    only_the_old = first & has(lead, rf"\b{words('changes')} {words('from')} $")  # `EF is down from 50%`
    only_the_old &= pl.col("last") & ~has(lead, rf"\b{words('value_leads')} $")  # Spanish `de` is also `of`.
    return pl.coalesce(
        pl.when(has_left & says(lead + trail, rules, "now")).then(LEAVING),  # `3.3 at discharge, 2.2 today`
        pl.when(steps_back(rules)).then(EARLIER),
        pl.when(steps_on(rules)).then(LATEST),
        pl.when((aside & (moment == HISTORY)) | only_the_old).then(PAST),
        moment,
        pl.when(came_from | aside).then(EARLIER - aside),
    )


def steps_back(rules: Rules) -> pl.Expr:
    """An older value, whatever its words suggest: `1.4 (1.8 yesterday)`, the first of `admission/discharge 2.1/1.2`."""
    words = rules.words
    heads_a_pair = first & ~pl.col("last") & has(lead, rf"{words('earlier_on')} ?/ ?(?:[a-z]+ )?{words('on_leaving')}")
    beside_today = pl.col("bracketed") | says(lead.shift() + trail.shift(), rules, "now")
    is_older = has(gap, rf"^ (?:{words('latest')} {words('from')}|<-+) $") | says(lead, rules, "having")
    is_older |= says(lead + trail, rules, "days_ago") & beside_today
    return heads_a_pair | (~first & is_older)


def steps_on(rules: Rules) -> pl.Expr:
    """A newer value, whatever its words suggest: `from 310 to his usual 130`, `290 before settling at 150`."""
    words = rules.words
    returns = says(lead, rules, "changes") & (says(lead, rules, "to") | ~says(lead, rules, "from"))
    returns |= has(lead, rf"^ ?{words('to')}\b") & says(lead.shift(), rules, "from")
    settles = has(lead, rf"\b{words('earlier_on')} (?:[a-z]{{1,2}}[ ']){{0,2}}{words('changes')}\b")
    return ~first & (settles | ((moment == PAST) & returns))


def is_an_aside(rules: Rules) -> pl.Expr:
    """A value in brackets after another, unless they hold its outcome: `188, which normalised (84)`."""
    aside = pl.col("bracketed") & ~pl.col("row").is_first_distinct() & pl.col("sign").shift().is_null()
    aside &= has(gap, r"\(") | ~pl.col("bracketed").first().over("row")  # Not so in `recovered (from 30 to 55%)`.
    is_outcome = says(lead + trail, rules, "after_what") | has(lead, rf"\b{rules.words('changes')}\b[a-z ]*\($")
    return aside & ~is_outcome


def holding(values: pl.DataFrame) -> pl.DataFrame:
    """For each `row`, the value of the latest moment, and of those the last: the first where `newest_first`."""
    order = pl.int_range(pl.len()) * pl.when("newest_first").then(-1).otherwise(1)
    values = values.with_columns(
        lowest=pl.when(pl.col("sign").ne_missing(">")).then("number").min().over("row"),
        trend=(pl.col("moment").is_null() | (pl.col("moment") == EARLIER)).sum().over("row") > 1,
    )
    best = values.sort("row", pl.col("moment").fill_null(UNDATED), order).filter(pl.col("row").is_last_distinct())
    return best.select(
        "row", "number", "sign", "lowest", "first", moment=pl.coalesce("moment", pl.when("trend").then(LATEST))
    )
