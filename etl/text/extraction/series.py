"""The numbers that follow a test's name, and the one that holds: `2.1 on admission, 1.3 at discharge (0.6-1.2)`."""

import polars as pl

from etl.text.extraction.moments import EARLIER, HISTORY, LATEST, LEAVING, PAST, UNDATED, has, moments, says
from etl.text.extraction.numbers import ARROW, NUMBER, first, gap, join_ranges, lead, split_gaps, split_values, trail
from etl.text.extraction.ownership import own_values
from etl.text.extraction.units import as_number, in_canonical_unit
from etl.text.folding import for_folded_text
from etl.text.grouped import anywhere, lowest
from etl.text.rules import Rules
from etl.text.sifting import and_then, meets

GREATEST_LOSS = 45  # Kilograms.
NEVER_BOUNDED = ("creatinine", "weight_kg")  # A laboratory reports no `> 1.5`: that is a threshold.
LONE_NUMBER = rf"^[ \t:=]*{NUMBER}(?: ?(?:%|kg|[cm]m|[a-z]{{1,4}}/(?:[dm]?l|mol|min)))?[ \t\r\n.,;]*$"

moment, follows_another = pl.col("moment"), pl.col("row").eq_missing(pl.col("row").shift())


def read_series(windows: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """From `row`, `test` and `window`, each number that is a value of the test, with its `sign` and `moment`.

    The numbers of one row stay together, and in order.
    """
    is_lone = windows["window"].str.contains(for_folded_text(LONE_NUMBER))
    parts = read_lone_numbers(windows.filter(is_lone), rules), read_among_words(windows.filter(~is_lone), rules)
    return pl.concat(parts, how="diagonal", rechunk=True)


def read_lone_numbers(windows: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Half of all values have nothing beside them but a unit, so no rule about words or series can apply."""
    text = pl.col("window")
    values = windows.with_columns(text.str.strip_chars(" \t\r\n:=.,;"))
    values = values.with_columns(unit=text.str.strip_chars_start(" 0123456789.,"))
    digits = text.str.strip_suffix(pl.col("unit")).str.strip_chars_end()
    values = values.with_columns(digits=digits, unit=pl.col("unit").replace("", None))
    numbers = in_canonical_unit(values.with_columns(amount=as_number(pl.col("digits"))), rules)
    return values.select("row", numbers, first=True, in_cells=False).drop_nulls("number")


def read_among_words(windows: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    values = split_values(windows, rules).pipe(split_gaps, rules).pipe(join_ranges, rules)
    values = values.with_columns(moment=moments(values["lead"] + " " + values["trail"], rules))
    values = values.with_columns(in_canonical_unit(values, rules))
    values = own_values(values.with_columns(measured=is_measured(rules)), rules)
    values = values.filter("measured", pl.col("number").is_not_null())
    in_cells = meets(values, ~first, has(gap, r"^[\s|/*hl()]*$"))
    return values.select("row", "number", "sign", moment=place_in_series(values, rules), first=first, in_cells=in_cells)


def is_measured(rules: Rules) -> pl.Expr:
    """Not a reference range, a threshold, an aim or a difference."""
    bounded, is_range = pl.col("sign").is_not_null(), pl.col("upper").is_not_null()
    plain = anywhere(~bounded & ~is_range & pl.col("number").is_not_null(), "row")
    bare = ~has(lead, f"[a-z]|{ARROW}") | (has(lead, r"[(\[] ?[a-z.]{1,12}[ :=<>]*$") & pl.col("moment").is_null())
    reference = and_then((bounded | is_range) & plain & (~first | (pl.col("test") != "lvef")), bare)
    is_a_difference = has(lead, rf"\b{rules.words('differences')}\b(?: [a-z]+){{0,2}}\W*$")
    return ~pl.any_horizontal(
        reference,
        bounded & pl.col("test").is_in(NEVER_BOUNDED),
        says(lead, rules, "targets") | (~first & says(lead, rules, "if")),
        has(trail, rf"^ ?(?:[a-z]+ ){{1,2}}{rules.words('tolerated')}\b"),
        and_then(is_a_difference, ~has(lead, rf"\b{rules.words('to')} ?$")),
        has(trail, rf"^ ?(?:[a-z]+ ){{0,2}}{rules.words('differences')}\b")
        & (pl.col("test") == "weight_kg")
        & (pl.col("number") < GREATEST_LOSS),
    )


def place_in_series(values: pl.DataFrame, rules: Rules) -> pl.Expr:
    """A value's moment, as its neighbours change it: `back to baseline 1.1`, `1.1 (2.3)`, `2.4 today from 2.7`."""
    words, aside = rules.words, pl.lit(is_an_aside(values, rules))
    values = values.with_columns(lead_before=before(lead), trail_before=before(trail))
    has_left = pl.when(moment == LEAVING).then("row").forward_fill() == pl.col("row")
    came_from = meets(values, ~first, has(lead, rf"\b{words('from')} ?$"))
    only_the_old = meets(
        values,
        first & pl.col("last"),
        has(lead, rf"\b{words('changes')} {words('from')} $"),  # `EF is down from 50%`
        ~has(lead, rf"\b{words('value_leads')} $"),  # Spanish `de` is also `of`.
    )
    # `3.3 at discharge, 2.2 today`
    is_since = meets(values, has_left, says(lead + trail, rules, "now"))
    heads_a_pair = has(lead, rf"{words('earlier_on')} ?/ ?(?:[a-z]+ )?{words('on_leaving')}")  # `admission/discharge`
    is_older = meets(values, first & ~pl.col("last"), heads_a_pair) | meets(values, ~first, steps_back(rules))
    return pl.coalesce(
        pl.when(is_since).then(LEAVING),
        pl.when(is_older).then(EARLIER),
        pl.when(meets(values, ~first, steps_on(rules))).then(LATEST),
        pl.when((aside & (moment == HISTORY)) | only_the_old).then(PAST),
        moment,
        pl.when(aside | came_from).then(EARLIER - aside),
    )


def before(text: pl.Expr) -> pl.Expr:
    """That of the value before it in its series."""
    return pl.when(follows_another).then(text.shift())


def steps_back(rules: Rules) -> pl.Expr:
    """An older value, whatever its words suggest: `1.4 (1.8 yesterday)`."""
    words = rules.words
    beside_today = pl.col("bracketed") | says(pl.col("lead_before") + pl.col("trail_before"), rules, "now")
    is_older = has(gap, rf"^ (?:{words('latest')} {words('from')}|<-+) $") | says(lead, rules, "having")
    return is_older | and_then(says(lead + trail, rules, "days_ago"), beside_today)


def steps_on(rules: Rules) -> pl.Expr:
    """A newer value, whatever its words suggest: `from 310 to his usual 130`, `290 before settling at 150`."""
    words = rules.words
    returns = says(lead, rules, "changes") & (says(lead, rules, "to") | ~says(lead, rules, "from"))
    returns |= has(lead, rf"^ ?{words('to')}\b") & says(pl.col("lead_before"), rules, "from")
    settles = has(lead, rf"\b{words('earlier_on')} (?:[a-z]{{1,2}}[ ']){{0,2}}{words('changes')}\b")
    return settles | and_then(moment == PAST, returns)


def is_an_aside(values: pl.DataFrame, rules: Rules) -> pl.Series:
    """A value in brackets after another, unless they hold its outcome: `188, which normalised (84)`."""
    aside = pl.col("bracketed") & follows_another & pl.col("sign").shift().is_null()
    opens_in_brackets = anywhere(pl.col("bracketed") & ~follows_another, "row")  # `recovered (from 30 to 55%)`
    is_outcome = says(lead + trail, rules, "after_what") | has(lead, rf"\b{rules.words('changes')}\b[a-z ]*\($")
    return meets(values, aside & (gap.str.contains("(", literal=True) | ~opens_in_brackets), ~is_outcome)


def holding(values: pl.DataFrame) -> pl.DataFrame:
    """For each `row`, the value of the latest moment, and of those the last: the first where `newest_first`."""
    order = pl.int_range(pl.len()) * pl.when("newest_first").then(-1).otherwise(1)
    values = values.with_columns(
        lowest=lowest(pl.when(pl.col("sign").ne_missing(">")).then("number"), "row"),
        trend=(pl.col("moment").is_null() | (pl.col("moment") == EARLIER)).sum().over("row") > 1,
    )
    best = values.sort("row", pl.col("moment").fill_null(UNDATED), order).filter(pl.col("row").is_last_distinct())
    return best.select(
        "row", "number", "sign", "lowest", "first", moment=pl.coalesce("moment", pl.when("trend").then(LATEST))
    )
