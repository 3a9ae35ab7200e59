"""Tables with a header row: the cell under a column, and the order of two dates."""

import polars as pl

from etl.text.dates.phrases import wording
from etl.text.folding import for_folded_text
from etl.text.rules import Rules

DATE = for_folded_text(r"\b(?:\d{4}-\d\d-\d\d|\d\d?[/-]\d\d?(?:[/-](?:\d{4}|\d\d))?|\d\d?\.\d\d?\.(?:\d{4}|\d\d))\b")
DELIMITER = r"[\t|]"
LONGEST_ROW = 240
MONTH, YEAR = 31, 372  # Near enough to put dates in order.

HEADER, LINE = pl.col("header"), pl.col("line")


def in_figures(words: pl.Expr, rules: Rules) -> pl.Expr:
    """`15-Apr-2024` as `15/4/2024`."""
    for number, name in enumerate(wording(rules.language)["months"], 1):
        pattern = for_folded_text(rf"\b(\d\d?)[ -]?(?:{name})\b\.?(?:[ -](\d{{4}}|\d\d\b))?")
        words = words.str.replace_all(pattern, f"${{1}}/{number}/${{2}}")
    return words


def days_between(earlier: pl.Series, later: pl.Series) -> pl.Series:
    """Day and month are read in the order that puts the two dates closer together."""

    def parts(dates: pl.Series) -> list[pl.Series]:
        figures = dates.str.replace(r"^([0-9]{4})-([0-9]+)-([0-9]+)", "$3/$2/$1").str.extract_all("[0-9]+")
        return [figures.list.get(at, null_on_oob=True).cast(pl.Int32) for at in range(3)]

    first, last = parts(earlier), parts(later)

    def span(day: int, month: int) -> pl.Expr:
        days = (last[month] - first[month]) * MONTH + last[day] - first[day]
        exact = (last[2] % 100 - first[2] % 100) * YEAR + days
        within_a_year = (days + YEAR + YEAR // 2) % YEAR - YEAR // 2
        return pl.when((first[month] <= 12) & (last[month] <= 12)).then(exact.fill_null(within_a_year))

    day_first, month_first = span(0, 1), span(1, 0)
    closer = pl.when(month_first.abs() < day_first.abs()).then(month_first).otherwise(day_first.fill_null(month_first))
    return pl.select(closer).to_series()


def column_named(words: str) -> str:
    return for_folded_text(rf"(?:[\t|] *|  ){words} *(?:[\t|\r\n]|  |$)")


def cell_under(at: pl.Expr, header: pl.Expr = HEADER, line: pl.Expr = LINE) -> pl.Expr:
    """The cell of a `line` under the word that starts just after `at` in its `header`: by position, or by count."""
    cells = pl.when(header.str.contains(DELIMITER)).then(pl.lit(DELIMITER)).otherwise(pl.lit("  +"))
    by_count = line.str.split(cells, literal=False).list.get(
        header.str.head(at + 1).str.count_matches(cells), null_on_oob=True
    )
    by_position = line.str.slice((at.cast(pl.Int32) - 1).clip(0)).str.extract(r"^[^ ]? {1,6}([^ ]+(?: [^ ]+)*)")
    aligned = header.str.contains("   ") & ~header.str.contains(DELIMITER)
    return pl.when(aligned).then(by_position).otherwise(by_count)
