"""The numbers that follow a test's name, and the one that holds: `2.1 on admission, 1.3 at discharge (0.6-1.2)`."""

import polars as pl

from etl.text.extraction.moments import EARLIER, LATEST, MOMENTS, PAST, UNDATED, has, moments, says
from etl.text.extraction.numbers import (
    ARROW,
    DAY,
    LATER_ON,
    first,
    gap,
    join_ranges,
    lead,
    links,
    split_gaps,
    split_values,
    trail,
    unit,
)
from etl.text.extraction.units import in_canonical_unit
from etl.text.folding import across_lines
from etl.text.frames import only_where
from etl.text.rules import Rules

NEVER_BOUNDED = ("creatinine", "weight_kg")  # A laboratory reports no `> 1.5`: that is a threshold.
GREATEST_CHANGE = {"creatinine": 6.0, "lvef": 4.0, "weight_kg": 1.3}  # As a factor, within one letter.
GREATEST_LEAP = 15
OWN_UNITS = ("kg", "mg/dl", "umol/l")
NAME_AFTER = 16  # Characters, as in `70% stenosis`.


def read_series(windows: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """From `row`, `test` and `window`, each number that is a value of the test, with its `sign` and `moment`."""
    values = split_values(windows, rules).pipe(split_gaps, rules).pipe(join_ranges, rules)
    values = values.with_columns(moment=moments(values["lead"] + " " + values["trail"], rules))
    values = values.with_columns(in_canonical_unit(values, rules))
    bounded, is_range = pl.col("sign").is_not_null(), pl.col("upper").is_not_null()
    plain = (~bounded & ~is_range & pl.col("number").is_not_null()).any().over("row")
    bare = ~has(lead, f"[a-z]|{ARROW}")
    reference = (bounded | is_range) & bare & plain & (~first | (pl.col("test") != "lvef"))
    not_measured = pl.any_horizontal(
        reference,
        bounded & pl.col("test").is_in(NEVER_BOUNDED),
        says(lead, rules, "targets"),
        has(trail, rf"^ ?(?:[a-z]+ ){{1,2}}{rules.words('tolerated')}\b"),
        has(lead, rf"\b{rules.words('differences')}\b(?: [a-z]+){{0,2}}\W*$")
        & ~has(lead, rf"\b{rules.words('to')} ?$"),
        has(trail, rf"^ ?(?:[a-z]+ ){{0,2}}{rules.words('differences')}\b") & (pl.col("test") == "weight_kg"),
    )
    values = values.with_columns(measured=~not_measured, in_a_word=has(gap, "[a-z]$"))
    values = only_where(values, first & has(lead, "[a-z,;]"), direct=without_aside(rules))
    values = only_where(values, pl.col("direct").is_not_null(), near=is_near(rules))
    opening = pl.when(first).then(pl.col("amount")).forward_fill()
    values = values.with_columns(change=pl.col("amount") / opening, after_earlier=pl.col("moment").shift() <= EARLIER)
    values = only_where(values, ~first, follows=goes_on(rules) | comes_back(rules))
    leaps = (pl.col("test") == "creatinine") & unit.is_null() & (pl.col("change") > GREATEST_LEAP)
    values = values.with_columns(
        own=pl.coalesce("near", "follows", True) & ~pl.col("in_a_word") & ~leaps.fill_null(False)
    )
    # Another thing's number ends the series, unless it stands in brackets.
    foreign = ~pl.col("own") | (pl.col("number").is_null() & unit.is_not_null() & unit.ne_missing(unit.shift(-1)))
    next_row = ~first & has(gap, rf"^\W*{rules.words('other_measures')} \($")  # Of a table without line breaks.
    ended = (
        pl.when((foreign & ~pl.col("bracketed") & pl.col("measured")) | next_row)
        .then("row")
        .forward_fill()
        .eq_missing(pl.col("row"))
    )
    values = values.with_columns(ended=ended).filter(
        "own", "measured", ~pl.col("ended"), pl.col("number").is_not_null()
    )
    returns = says(lead, rules, "changes") & (says(lead, rules, "to") | ~says(lead, rules, "from"))
    recovered = ~first & (pl.col("moment") == PAST) & returns
    values = values.with_columns(moment=pl.when(recovered).then(LATEST).otherwise("moment"))  # `Back to baseline 1.1`.
    aside = pl.col("bracketed") & ~pl.col("row").is_first_distinct() & pl.col("sign").shift().is_null()
    came_from = ~first & has(lead, rf"\b{rules.words('from')} ?$")
    aside &= ~has(lead + trail, LATER_ON)
    moment = pl.coalesce("moment", pl.when(came_from | aside).then(EARLIER - aside))
    steps_back = has(gap, rf"^ (?:{rules.words('latest')} {rules.words('from')}|<-+) $")  # `2.4 today from 2.7`
    moment = pl.when(steps_back & ~first).then(EARLIER).otherwise(moment)
    return values.select(
        "row", "number", "sign", moment=moment, first=first, in_cells=~first & has(gap, r"^[\s|/*hl()]*$")
    )


def without_aside(rules: Rules) -> pl.Expr:
    """`Her creatinine, taken last week, was`."""
    return lead.str.replace(across_lines(rf",[^,]*, ({rules.words('value_leads')})\b"), " $1")


def is_near(rules: Rules) -> pl.Expr:
    """With other words before it, a first number needs a unit or a verb: not so in `EF reduced (TAPSE 10)`."""
    words = rules.words
    direct = pl.col("direct")
    announced = rf"(?:^[^a-z]*(?:\([a-z ]+\))?|^[^:(]*(?:[:=]|\b(?:{words('value_leads')}|{words('from')})))[^a-z]*$"
    has_unit = pl.col("unit").is_not_null()
    loose = (has_unit | (has(direct, announced) & (pl.col("test") != "weight_kg"))) & ~has(direct, r"\w.*[,;]|[,;].*\w")
    only_links = has(direct, f"^{links(rules)}$") & (has_unit | ~has(direct, r"\w.*[,;]"))
    other_subject = has(direct, rf"\b{rules.conjunctions} (?:$|[a-z]+ [a-z])") & ~has_unit & ~only_links
    other_subject |= has(direct, rf"\b(?:{rules.conjunctions}|{words('with')}) $")
    loose |= has_unit & has(direct, "^[^,;]*, [a-z]") & has(direct, rf"^[^,;]*,{links(rules)}$")  # `is reduced, at 25%`
    loose |= has_unit & has(direct, rf"^[^,;]*,(?: [a-z']+){{0,3}} {words('value_leads')} $")
    # Few other numbers come soon after this name.
    loose |= (pl.col("test") == "creatinine") & has(direct, rf"\b{words('value_leads', 'to', 'changes')},? $")
    loose |= (pl.col("test") == "lvef") & has(direct, rf"^[^,;]*, {words('from')} $")
    return (only_links | loose) & ~other_subject & ~says(direct, rules, "other_measures")


def goes_on(rules: Rules) -> pl.Expr:
    """After a comma, a number needs a time or a verb: not so in `EF 55%, 70% stenosis`."""
    tied = pl.col("moment").is_not_null() | says(lead, rules, "changes", "to", "from", "after_what")
    tied |= has(lead + trail, f"{DAY}|{LATER_ON}")
    tied |= has(lead, rf"(?:{ARROW}|>|^[\s|/*:)hl(]*)$|> $") | pl.col("bracketed")
    return has(lead, f"^{links(rules)}$") & tied


def comes_back(rules: Rules) -> pl.Expr:
    """After any words, a later number of the same size: `141, which settled with fluids and rest; 92 yesterday`."""
    words = rules.words
    factor = pl.col("test").replace_strict(GREATEST_CHANGE, default=None)
    alike = pl.col("change").is_between(1 / factor, factor) & ((pl.col("test") != "lvef") | (unit == "%"))
    changed = says(lead, rules, "changes") & has(lead, rf"\b{words('to')} (?:[a-z]+ ){{0,4}}$")
    timed = (pl.col("moment") >= LATEST).fill_null(False) | has(
        lead + trail, rf"\b(?:{words('after_what')}|{LATER_ON}|{DAY})\b"
    )
    in_own_unit = unit.is_in(OWN_UNITS).fill_null(False)
    leads = words("value_leads", "value_links", "to", "changes", *MOMENTS)
    unnamed = has(lead, rf"(?:^|[,;:(]|\b(?:{leads}|{rules.conjunctions})) ?$")
    listed = has(lead, rf"^\W*(?:{rules.conjunctions} )?$") & ~has(trail, "[a-z]")  # `210, 160 and 97`
    listed |= has(lead, f"^{links(rules)}$") & (in_own_unit | says(lead, rules, "it"))
    timed |= in_own_unit & says(lead, rules, "changes")
    fits = listed | (unnamed & pl.col("after_earlier")) | ((unnamed | in_own_unit) & (changed | timed))
    clause = gap.str.extract("[^,;]*$", 0) + " " + trail.str.head(NAME_AFTER)
    return (alike & fits & ~says(clause, rules, "other_measures")).fill_null(False)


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
