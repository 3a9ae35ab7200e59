"""The patient's age: the number before a term, as in `74-year-old`, or after it, as in `aged 74`."""

import polars as pl

from etl.text.folding import across_lines, cut
from etl.text.rules import Rules, any_of

OLDEST = 120
WINDOW = 30


def read_ages(ages: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """A term's value says how to read it: `follows`, `months`, or `bare` for years that might be a duration."""
    value, end = pl.col("value"), pl.col("end")
    leading, in_digits = pl.col("leading"), pl.col("in_digits")
    ages = ages.with_columns(leading=cut(lower, (pl.col("start") - WINDOW).clip(pl.col("sentence_start")), end))
    digits = leading.str.extract(r"([0-9]+)(?:[.,]5)?[ \r\n-]*[a-z./ \r\n-]{0,16}$")
    ages = ages.with_columns(in_digits=digits.cast(pl.Float64, strict=False))
    following = (
        cut(lower, pl.when(value == "follows").then(end), end + WINDOW)
        .str.extract("([0-9]+)")
        .cast(pl.Float64, strict=False)
    )
    years = (
        pl.when(value == "follows")
        .then(following)
        .when(value == "months")
        .then(in_digits // 12)
        .otherwise(pl.coalesce(in_digits, in_words(pl.when(in_digits.is_null()).then(leading), rules)))
    )
    unlikely = value.eq_missing("bare") & pl.col("section").is_in(["history", "social"])
    return (
        ages.filter(~unlikely)
        .with_columns(number=years)
        .filter(pl.col("number") <= OLDEST)
        .drop("leading", "in_digits")
    )


def in_words(text: pl.Expr, rules: Rules) -> pl.Expr:
    """`seventy-four`, `vierenzeventig`, `setenta y cuatro`."""
    digits, tens = rules.counted("digits", 0), rules.counted("tens", 2)
    digit, joint = any_of(digits), rf"[ -]?(?:{rules.conjunctions}[ -]?)?"
    pattern = rf"\b(?:({digit}){joint})?({any_of(tens)})(?:{joint}({digit}))?[a-z -]{{0,14}}$"
    parts = text.str.extract_groups(across_lines(pattern))
    units = pl.coalesce(parts.struct[0], parts.struct[2]).replace_strict(digits, default=0, return_dtype=pl.Float64)
    return 10 * parts.struct[1].replace_strict(tens, default=None, return_dtype=pl.Float64) + units
