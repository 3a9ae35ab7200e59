"""The numbers in a piece of text, each with its unit, its sign, and the words that lead and trail it."""

import polars as pl

from etl.text.dates.phrases import wording
from etl.text.extraction.moments import MOMENTS, YEAR, has, says
from etl.text.extraction.units import UNIT, as_number
from etl.text.folding import AT_LEAST, AT_MOST, across_lines, for_folded_text
from etl.text.frames import changed_where, only_where
from etl.text.grouped import anywhere
from etl.text.rules import Rules, any_of
from etl.text.sifting import and_then, meets

NUMBER = r"\d+(?:[.,]\d+)?"
DAY = "ddmm"  # Stands for a date.
LATER_ON = "hhhh"  # Stands for hours or days into the stay.
ORDINAL = "(?:st|nd|rd|th|e|de|ste|er|eme)"
SLASHED = (
    r"^\D*(?:\d+[.,]\d+/\d+[.,]\d|\d{3}/\d{2,3}/\d{2,3}\b|\d\d/\d{3}/\d\d)"  # A series, and no date: `2.0/2.3/1.1`.
)
ARROW = r"-+>|=>|>>"

gap, lead, trail, place = pl.col("gap"), pl.col("lead"), pl.col("trail"), pl.col("place")
first, unit = place == 0, pl.col("unit")


def without_dates(windows: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Less the numbers that measure nothing: dates, times, days of the stay, and those in a method's name."""
    months = any_of(wording(rules.language)["months"])
    in_figures = r"\d\d?/\d\d?(?:/\d+)?|\d\d?\.\d\d?\.\d\d+|\d\d?-\d\d?-\d\d+|0\d[.-]\d\d|\d{4}-\d\d-\d\d"
    in_figures += r"|(?:le|du|op|on) [1-3]\d\.(?:0[1-9]|1[012])"  # Without such a word, `31.05` is a number.
    dates = rf"{in_figures}|\d\d?[ -]{months}(?:[ -]\d{{4}}|-\d\d)?|{months} \d\d?, \d{{4}}"
    hours = (
        rf"\b(?:(?:12|24|36|48|72) ?(?:[hu]|{rules.words('durations')})|{rules.words('day_number')} ?[#+]?[0-3]?\d)\b"
    )
    hours += r"($|[^.,]|[.,](?:\D|$))"  # Not `the next day 1.3`.
    times = rf"\d\d?:\d\d|\d+ ?{rules.words('durations')}"
    others = rf"{times}|\d+{ORDINAL}|{rules.words('grades')} ?\d|[234]-?d|a[24]c"
    noise = rf"\b(?:{others})\b|/ ?1[.,]73 ?m2?|(?:x ?|\b)10[\^*e]\d+(?:/\w+)?"
    years = rf"(?:\b(?:(?:{months}|{rules.words('in_year')}) )|\()(?:19|20)\d\d\b\)?|\b\d\d?/(?:19|20)\d\d\b"
    text = pl.col("window")
    windows = windows.with_columns(text.str.replace_all(r"(?:  |\t|\| )-(?:  |\t| \|)", " | "))  # An empty cell.
    in_a_series = text.str.contains(for_folded_text(rf"[\d)] - {NUMBER} - \d"))  # Three numbers are no range.
    windows = changed_where(windows, in_a_series, window=text.str.replace_all(" - ", " | ", literal=True))
    windows = changed_where(windows, has(text, SLASHED), window=text.str.replace_all("/([0-9])", " | $1"))
    once, always = 1, -1
    steps = (
        ("([0-9])'([0-9])", "$1.$2", always),
        (r"([0-9]) ?kg ([0-9])00", "$1.$2 kg", once),
        (across_lines(rf"\b(?:{dates})\b"), f" {DAY} ", always),
        (" mg[ -]([0-9])", " magnesium $1", once),  # Before a number, it is no unit.
        (across_lines(hours), f" {LATER_ON} $1", always),
        (across_lines(noise), " ", always),
        (across_lines(years), f" {YEAR} ", always),
        (for_folded_text(rf"\b{months}\b"), YEAR, always),
    )
    needs_any = text.str.contains(any_of(pattern for pattern, _, _ in steps))  # Few do.
    for pattern, plain, count in steps:
        text = text.str.replace(pattern, plain, n=count)
    return changed_where(windows, needs_any, window=text)


def split_values(windows: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """A row for each number, with the `gap` before it, and the text `after` it up to the next."""
    other_unit = rf"[/:]\d+|\+|x|dd(?:\b|\d+)|{rules.words('not_units')}\b"
    pieces = pl.col("window").str.extract_all(
        across_lines(rf"\D*{NUMBER}(?: ?%? ?- ?{NUMBER})?(?: ?(?:{UNIT}|{other_unit}))?|\D+")
    )
    values = windows.select("row", "test", piece=pieces).explode("piece")
    opens = pl.col("row").ne_missing(pl.col("row").shift())
    at = pl.int_range(pl.len())
    values = values.with_columns(
        place=at - pl.when(opens).then(at).forward_fill(),
        gap=pl.col("piece").str.extract(r"^[^0-9]*", 0),
    )
    numbered = pl.col("piece").str.len_bytes() > gap.str.len_bytes()
    values = values.with_columns(
        after=pl.when(~opens.shift(-1)).then(gap.shift(-1)).fill_null(""),
        last=~(numbered & ~opens).shift(-1, fill_value=False),
    )
    figures = pl.col("figures")
    values = values.filter(numbered).with_columns(figures=pl.col("piece").str.slice(gap.str.len_bytes()))
    values = values.with_columns(digits=figures.str.extract(for_folded_text(f"^{NUMBER}"), 0))
    values = values.with_columns(figures.str.slice(pl.col("digits").str.len_bytes()))
    values = values.with_columns(span=figures.str.extract(across_lines(f"^ ?%? ?- ?{NUMBER}"), 0))
    rest = figures.str.slice(pl.col("span").str.len_bytes().fill_null(0)).str.strip_chars()
    values = values.with_columns(upper=pl.col("span").str.strip_chars(" \r\n\t%-"), unit=rest.replace("", None))
    return values.drop("piece", "figures", "span")


def links(rules: Rules) -> str:
    """A pattern for words that name nothing else that could be measured."""
    word = rules.words(
        "value_leads", "value_links", "changes", "pauses", "from", "to", "targets", "above", "below", *MOMENTS
    )
    after_something = rf"{rules.words('after_what')} [a-z]+(?: [a-z]+)?"
    clause = rf"{after_something}|{rules.words('changes')}(?: [a-z]+){{0,5}} {rules.words('to')}"
    return rf"\W*(?:\b(?:{word}|{rules.conjunctions}|{clause}|{YEAR}|{DAY}|{LATER_ON}|[hl])\b\W*)*"


def split_gaps(values: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """The words between two numbers: a `trail` of the first up to a pause, and from there a `lead` of the second."""
    after, words = pl.col("after"), rules.words
    pauses = rf"[,;>]|{ARROW}|[(\[][^)\]]*$|\b(?:{rules.conjunctions}|{words('pauses')})\b"
    pause = rf"^((?:[^,;(>]|\([^()]*\))*?)(?:{pauses})"
    values = values.with_columns(
        trail=after.str.extract(for_folded_text(pause)).fill_null(pl.when(pl.col("last") | (after == "")).then(after))
    )
    is_a_change = has(gap, rf"\b{words('from')} ?$") | says(after, rules, "changes")  # `From 2.1 on arrival to 1.3`.
    up_to = pl.when(is_a_change).then(after.str.extract(across_lines(rf"^({links(rules)})\b{words('to')} ?$")))
    values = only_where(values, trail.is_null(), up_to=up_to).with_columns(trail.fill_null(pl.col("up_to")))
    # Without a pause, the last value shows on which side the words stand: `1.9 on arrival 1.2 today`.
    values = only_where(values, trail.is_null() | (pl.col("last") & ~first), timed=says(after, rules, *MOMENTS))
    trails = pl.col("timed") & anywhere(pl.col("timed") & pl.col("last"), "row")
    values = values.with_columns(trail=trail.fill_null(pl.when(trails).then(after).otherwise(pl.lit(""))))
    named_unit = gap.str.extract(for_folded_text(rf"(?:^|[\s(\[])({UNIT})"))  # As in `Weight (lb): 180`.
    depth = gap.str.count_matches("(", literal=True).cast(pl.Int32) - gap.str.count_matches(")", literal=True)
    values = values.with_columns(
        lead=pl.when(first).then(gap).otherwise(gap.str.slice(trail.shift().str.len_bytes())),
        bracketed=depth.cum_sum() > pl.when(first).then(depth.cum_sum() - depth).forward_fill(),
        unit=pl.coalesce("unit", pl.when(first).then(named_unit.fill_null("")).forward_fill().replace("", None)),
    )
    arrow = ~first & has(gap, rf"(?:{ARROW}|^>|(?:^|\S) > |\s>\s) ?$")
    above = has(lead, rf"(?:>=?|{AT_LEAST}|\b(?:{words('above')}|{words('at_least')})) ?$")
    above = and_then(above, ~arrow & ~has(lead, f"(?:{ARROW}) ?$"))
    below = has(lead, rf"(?:<=?|{AT_MOST}|\b(?:{words('below')}|{words('at_most')})) ?$")
    above |= has(after, rf"^ ?{words('or_more')}\b")
    below |= has(after, rf"^ ?{words('or_less')}\b")
    return values.with_columns(
        lead=pl.when(first)
        .then(lead.str.replace(for_folded_text(rf"(?:^|[\s(\[])(?:{UNIT})[)\]]?"), " "))
        .otherwise(lead),
        sign=pl.when(above).then(pl.lit(">")).when(below).then(pl.lit("<")),
    )


def join_ranges(values: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Adds `amount`: the middle of `50-55` or `50 to 55`. `From 30 to 45` is a change."""
    amount, high, before, lead_before = map(pl.col, ("amount", "high", "before", "lead_before"))
    values = values.with_columns(amount=as_number(pl.col("digits")), high=as_number(pl.col("upper")))
    middle = pl.when(high.is_between(amount, 2 * amount)).then((amount + high) / 2).otherwise(amount)
    values = values.with_columns(amount=middle).with_columns(before=amount.shift(), lead_before=lead.shift())
    a_step = (
        (pl.col("test") == "lvef")
        & (amount - before == 5)
        & has(gap, rf"^ (?:{rules.words('to')}|{rules.conjunctions})(?: el| un)? $")
    )
    spans = has(gap, rf"^ {rules.words('to')} $") & ~has(lead_before, rf"\b{rules.words('from')} ?$")
    rises = ~first & amount.is_between(before, 2 * before)
    values = values.with_columns(joins=meets(values, rises, a_step | spans, ~says(lead_before, rules, "changes")))
    joined = pl.col("joins").shift(-1)
    return (
        values.with_columns(
            pl.when(joined).then(pl.col(name).shift(-1)).otherwise(name).alias(name) for name in ("trail", "unit")
        )
        .with_columns(amount=pl.when(joined).then((amount + amount.shift(-1)) / 2).otherwise(amount))
        .filter(~pl.col("joins"))
        .drop("high", "before", "lead_before", "joins")
    )
