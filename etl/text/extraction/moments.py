"""When a value was measured, as far as the words beside it say: `2.1 on admission`, `discharge weight`."""

import polars as pl

from etl.text.folding import across_lines, with_common_openings
from etl.text.frames import only_where, spread
from etl.text.names import WordList
from etl.text.rules import Rules

# Of a note's values, the one with the highest of these holds.
PAST, HISTORY, EARLIER, UNDATED, LATEST, LEAVING = range(6)
MOMENTS: dict[WordList, int] = {"on_leaving": LEAVING, "in_the_past": PAST, "earlier_on": EARLIER, "latest": LATEST}
YEAR = "yyyy"  # Stands for a year or a month without a day, which is rarely the present one.


def has(text: pl.Expr, pattern: str) -> pl.Expr:
    return text.str.contains(across_lines(pattern)).fill_null(False)


def says(text: pl.Expr, rules: Rules, *lists: WordList) -> pl.Expr:
    return has(text, rf"\b{rules.words(*lists)}\b")


def moments(texts: pl.Series, rules: Rules) -> pl.Series:
    """Most texts name none, which one search shows."""
    text = pl.col("text")
    frame = texts.to_frame("text").with_columns(dated=text.str.contains(YEAR, literal=True))
    said = [pl.when(says(text, rules, words)).then(moment) for words, moment in MOMENTS.items()]
    not_long_ago = pl.when(says(text, rules, "last_month")).then(HISTORY)  # So it may be newer than a dated value.
    moment = pl.coalesce(said[0], not_long_ago, said[1], pl.when("dated").then(HISTORY), *said[2:])
    timed = text.str.contains(with_common_openings(across_lines(rf"\b{rules.words(*MOMENTS)}\b")))
    return only_where(frame, timed | pl.col("dated"), moment=moment)["moment"]


def moments_before(leading: pl.Series, rules: Rules) -> pl.Series:
    """That of the name's own clause, or else of the sentence's opening: `Labs at discharge: Hb 9, creatinine`."""
    leading = leading.str.replace("sinus", "", literal=True)  # Before a name, the rhythm is any day's.
    since = rf"\b{rules.words('after_what')}(?:[ '][a-z]+){{0,3}}[ ']{rules.words('earlier_on')}\b"  # `After admission`
    rows = leading.str.contains(with_common_openings(across_lines(f"{rules.words(*MOMENTS)}|{YEAR}"))).arg_true()
    timed = leading[rows].str.replace(across_lines(since), "")
    clause = timed.str.extract(r"(?:[a-z-]+[^a-z0-9,;)]+){0,4}[^ ]*(?: kgs?)?$", 0)
    opening = timed.str.extract(r"^[^0-9:,;]{0,50}(?:[0-9/.-]+[^0-9:,;]*:|[:,])?", 0)
    found = moments(clause, rules).fill_null(moments(opening, rules))
    return spread(found.to_frame(), rows, leading.len()).to_series()
