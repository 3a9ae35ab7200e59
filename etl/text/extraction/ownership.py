"""Which of the numbers after a test's name are its own, and which are another thing's."""

import polars as pl

from etl.text.extraction.moments import EARLIER, LATEST, MOMENTS, has, says
from etl.text.extraction.numbers import ARROW, DAY, LATER_ON, first, gap, lead, links, trail, unit
from etl.text.folding import across_lines
from etl.text.frames import only_where
from etl.text.rules import Rules
from etl.text.sifting import and_then, meets

GREATEST_CHANGE = {"creatinine": 6.0, "lvef": 4.0, "weight_kg": 1.5}  # As a factor, where other words stand between.
GREATEST_LEAP = 15  # The same for creatinine, where none do.
OWN_UNITS = ("kg", "mg/dl", "umol/l")
NAME_AFTER = 16  # Characters, as in `70% stenosis`.

test, change = pl.col("test"), pl.col("change")
in_own_unit = unit.is_in(OWN_UNITS).fill_null(False)


def own_values(values: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Another thing's number ends the series, unless it stands in brackets."""
    opening = pl.when(first).then(pl.col("amount")).forward_fill()
    values = values.with_columns(change=pl.col("amount") / opening, after_earlier=pl.col("moment").shift() <= EARLIER)
    values = only_where(values, first & has(lead, "[a-z,;]"), direct=without_aside(rules))
    values = only_where(values, pl.col("direct").is_not_null(), near=is_near(rules))
    values = only_where(values, ~first, only_links=has(lead, f"^{links(rules)}$"))
    follows = meets(values, ~first & pl.col("only_links"), is_tied(rules))
    follows |= meets(values, ~first & ~pl.lit(follows) & is_alike(), *comes_back(rules))
    leaps = (test == "creatinine") & (change > GREATEST_LEAP)
    leaps |= (test == "weight_kg") & (change < 1 / 3)  # `down 22`
    leaps = (leaps & unit.is_null()).fill_null(False)
    values = values.with_columns(own=pl.coalesce("near", first | follows) & ~has(gap, "[a-z]$") & ~leaps)
    foreign = ~pl.col("own") | (pl.col("number").is_null() & unit.is_not_null() & unit.ne_missing(unit.shift(-1)))
    # Of a table without line breaks.
    next_row = meets(values, ~first, has(gap, rf"^\W*{rules.words('other_measures')} \($"))
    # In `sodium 156 and creatinine 1.5, which came to 143 and 0.7`, the first of the pair is the other test's.
    foreign &= ~and_then(leaps, has(pl.col("after"), f"^ {rules.conjunctions} $"))
    ends = (foreign & ~pl.col("bracketed") & pl.col("measured")) | next_row
    return values.filter("own", pl.when(ends).then("row").forward_fill().ne_missing(pl.col("row")))


def without_aside(rules: Rules) -> pl.Expr:
    """`Her creatinine, taken last week, was`, or `LVEF (biplane, with contrast):`."""
    between_commas = across_lines(rf",[^,]*, ({rules.words('value_leads')})\b")
    return lead.str.replace(r"\([^()]*,[^()]*\)", "").str.replace(between_commas, " $1")


def is_near(rules: Rules) -> pl.Expr:
    """With other words before it, a first number needs a unit or a verb: not so in `EF reduced (TAPSE 10)`."""
    words = rules.words
    direct = pl.col("direct")
    announced = rf"(?:^[^a-z]*(?:\([a-z ]+\))?|^[^:(]*(?:[:=]|\b(?:{words('value_leads')}|{words('from')})))[^a-z]*$"
    has_unit = pl.col("unit").is_not_null()
    loose = (has_unit | (has(direct, announced) & (test != "weight_kg"))) & ~has(direct, r"\w.*[,;]|[,;].*\w")
    breaks_off = and_then(~has_unit & has(direct, r"\w.*[,;]"), ~says(direct, rules, *MOMENTS, "after_what"))
    only_links = has(direct, f"^{links(rules)}$") & ~breaks_off
    other_subject = and_then(has(direct, rf"\b{rules.conjunctions} (?:$|[a-z]+ [a-z])") & ~has_unit, ~only_links)
    other_subject |= has(direct, rf"\b(?:{rules.conjunctions}|{words('with')}) $") & ~in_own_unit
    # `is reduced, at 25%`
    loose |= and_then(has_unit & has(direct, "^[^,;]*, [a-z]"), has(direct, rf"^[^,;]*,{links(rules)}$"))
    loose |= has_unit & has(direct, rf"^[^,;]*,(?: [a-z']+){{0,3}} {words('value_leads')} $")
    # Few other numbers come soon after this name.
    loose |= (test == "creatinine") & has(direct, rf"\b{words('value_leads', 'to', 'changes')},? $")
    loose |= and_then(has(direct, rf"^[^,;]*, {words('from')} $"), (test == "lvef") | says(direct, rules, "changes"))
    loose |= (test == "creatinine") & has(direct, r"^(?: [a-z]+){1,4} \(?$")
    loose |= (test == "lvef") & unit.eq_missing("%") & has(direct, r"^(?:[^,;]*,(?: [a-z]+)?|,(?: [a-z]+){2,4}) $")
    other_subject |= and_then(has(direct, ","), has(trail, rf"^ ?{words('other_measures')}\b"))
    return (only_links | loose) & ~other_subject & ~says(direct, rules, "other_measures")


def is_tied(rules: Rules) -> pl.Expr:
    """After a comma, a number needs a time or a verb: not so in `EF 55%, 70% stenosis`."""
    tied = pl.col("moment").is_not_null() | says(lead, rules, "changes", "to", "from", "after_what")
    tied |= has(lead + trail, f"{DAY}|{LATER_ON}")
    return tied | has(lead, rf"(?:{ARROW}|>|^[\s|/*:)hl(]*)$|> $") | pl.col("bracketed")


def is_alike() -> pl.Expr:
    """Whether a number is of the size of its series' first."""
    factor = test.replace_strict(GREATEST_CHANGE, default=None)
    return change.is_between(1 / factor, factor) & ((test != "lvef") | (unit == "%"))


def comes_back(rules: Rules) -> tuple[pl.Expr, pl.Expr]:
    """After any words, a later number of the same size: `141, which settled with fluids and rest; 92 yesterday`."""
    words = rules.words
    changed = says(lead, rules, "changes") & has(lead, rf"\b{words('to')} (?:[a-z]+ ){{0,4}}$")
    timed = (pl.col("moment") >= LATEST).fill_null(False)
    timed |= has(lead + trail, rf"\b(?:{words('after_what', 'imaging')}|{LATER_ON}|{DAY})\b")
    leads = words("value_leads", "value_links", "to", "changes", "imaging", *MOMENTS)
    unnamed = has(lead, rf"(?:^|[,;:(]|\b(?:{leads}|{rules.conjunctions}|{LATER_ON}|{DAY})) *$")
    listed = has(lead, rf"^\W*(?:{rules.conjunctions} )?$") & ~has(trail, "[a-z]")  # `210, 160 and 97`
    # `and 97 on Monday`
    listed |= and_then(has(lead, rf"^ ?{rules.conjunctions} $"), has(trail, rf"^ ?{words('value_links')} "))
    listed |= and_then(has(lead, r"^, $") & says(trail, rules, "durations"), has(trail, f"^{links(rules)}$"))
    listed |= pl.col("only_links") & (in_own_unit | says(lead, rules, "it", "durations"))
    timed |= in_own_unit & says(lead, rules, "changes")
    fits = listed | (unnamed & pl.col("after_earlier")) | ((unnamed | in_own_unit) & (changed | timed))
    fits |= has(gap, rf"(?:[,;]|\b{rules.conjunctions}|^ ?){links(rules)}\b{words('arrives')} $")
    clause = gap.str.extract("[^,;]*$", 0) + " " + trail.str.head(NAME_AFTER)
    return fits, ~says(clause, rules, "other_measures")
