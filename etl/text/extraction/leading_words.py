"""What stands before a test's name can make its value a target, or say when it was measured."""

import polars as pl

from etl.text.extraction.moments import EARLIER, HISTORY, LATEST, LEAVING, PAST, YEAR, has, moments_before, says
from etl.text.folding import cut, for_folded_text
from etl.text.frames import only_where, spread
from etl.text.layout.tables import DATE, days_between
from etl.text.rules import Rules
from etl.text.sifting import and_then

VALUES = ("lvef", "la_size", "creatinine", "hba1c", "weight_kg")  # These are fields of a note.
DAILY = ("creatinine", "weight_kg")
LEADING, YEAR_REACH = 120, 20  # Characters before and after the name.
OPENING = 32  # Characters. A date that opens a sentence is that of all its results.
YEARS = for_folded_text(r"(?:^|[\s(]|\b\d\d?/)(?:19|20)\d\d\b")
SLASHED = for_folded_text(r"\b\d\d?/\d\d?(?:/\d+)?\b")  # After a value, `6-1` may be part of a range.
AMOUNT = r"[0-9][0-9.,]* ?[a-z]+"  # In place of a name: `68 kg`.

leading, moment, bounded = pl.col("leading"), pl.col("moment"), pl.col("sign").is_not_null()


def in_context(found: pl.DataFrame, sentences: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """The values that were measured, with their `moment`, and an `order` from their year, or their day."""
    start, end, is_asked = pl.col("start"), pl.col("end"), pl.col("concept").is_in(VALUES) | bounded
    others = found.filter(~is_asked).select("row", "number", "sign", "lowest", "moment", is_first="first")
    found = found.filter(is_asked).with_columns(is_first="first")
    before = cut(lower, (start - LEADING).clip(pl.col("sentence_start")), end)
    found = found.with_columns(leading=before.str.replace_all(YEARS, f" {YEAR}"))
    in_doubt = says(leading, rules, "targets", "if") | bounded | (pl.col("concept") == "weight_kg")
    found = only_where(found, in_doubt, unreal=is_unreal(rules)).filter(pl.col("unreal").ne_missing(True))
    heading = pl.lit(sentences["moment"]).gather("sentence")
    by_heading = pl.when(heading == "leaving").then(LEAVING).when(heading == "arrival").then(EARLIER)
    by_words = pl.when("first").then(moments_before(found["leading"], rules))
    may_be_a_limit = has(leading, rf"\b{rules.words('if')}\b[^,;:()]*$")  # Then any other value goes first.
    leaves_as_usual = (moment == PAST) & (by_words == LEAVING)  # `At discharge: creatinine 1.4 (her baseline)`
    own = pl.when(leaves_as_usual).then(LEAVING).otherwise(moment).alias("moment")
    found = found.with_columns(pl.coalesce(own, pl.when(may_be_a_limit).then(PAST), by_words, by_heading))
    year = cut(lower, pl.col("sentence_start"), end + YEAR_REACH).str.extract(r"(?-u:\b)(?:19|20)[0-9]{2}(?-u:\b)", 0)
    found = found.with_columns(day=days_on(found, lower))
    # An exact value holds before `> 55%`.
    found = only_where(found, moment == HISTORY, year=year).with_columns(
        moment=pl.when(bounded).then(pl.min_horizontal(moment, EARLIER)).otherwise(moment)
    )
    return pl.concat(
        [found.select(*others.columns, order=pl.coalesce(pl.col("year").cast(pl.Int32), "day")), others], how="diagonal"
    )


def days_on(found: pl.DataFrame, lower: pl.Series) -> pl.Series:
    """For a value with a date: the days since the first such value of its test in the note."""
    date, end = pl.col("date"), pl.col("end")
    opening = leading.str.head(OPENING).str.extract(DATE, 0)
    trailing = cut(lower, end, pl.min_horizontal("sentence_end", end + OPENING)).str
    found = only_where(found, leading.str.contains("[0-9][/.-][0-9]"), date=opening)
    found = only_where(found, date.is_null() & trailing.contains("/"), own=trailing.extract(SLASHED, 0))
    dated = found.select("note", "concept", date.fill_null(pl.col("own"))).with_row_index("at").drop_nulls("date")
    days = days_between(dated.select(date.first().over("note", "concept")).to_series(), dated["date"])
    return spread(days.to_frame(), dated["at"], found.height).to_series()


def is_unreal(rules: Rules) -> pl.Expr:
    """`Target HbA1c 7%`, `lost 30 kg`, `under 60 kg`, `if the EF stays <35%`."""
    words = rules.words
    name = rf"(?:[ :(]+[a-z']+){{0,3}}[ :(]*(?:{AMOUNT})?$"
    bounds = words("above", "below", "at_least", "at_most")
    is_anothers = has(leading.str.replace(f"{AMOUNT}$", ""), rf"[0-9]{name}")
    is_shown = says(leading, rules, "showing")  # Without its accent, Spanish `objetivó` is an aim.
    aimed_at = and_then(has(leading, rf"\b{words('targets')}\b{name}"), ~is_anothers & ~is_shown)
    aimed_at |= has(leading, rf"\b{words('if')}(?:[ '][a-z]+){{1,3}}$") & (moment < LATEST).fill_null(True)
    difference = has(leading, rf"\b{words('differences')}\b(?: [a-z]+){{0,3}} {AMOUNT}$")
    difference = and_then(difference, ~has(leading, rf"\b{words('to')} {AMOUNT}$"))
    supposed = says(leading, rules, "supposing", "targets") | pl.col("section").is_in(["plan", "instructions"])
    is_a_bound = has(leading, rf"\b{bounds} {AMOUNT}$")
    return (pl.col("first") & (aimed_at | difference | is_a_bound)) | and_then(bounded, supposed)
