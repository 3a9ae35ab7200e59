"""Tables with a header row: which rows of drugs have ended, and whether results run from new to old."""

import polars as pl

from etl.text.dates.phrases import wording
from etl.text.folding import cut, for_folded_text
from etl.text.layout.headings import DRUG_LISTS
from etl.text.layout.labels import GROUP
from etl.text.layout.lines import ROW
from etl.text.rules import Rules

DATE = for_folded_text(r"\b(?:\d{4}-\d\d-\d\d|\d\d?[/-]\d\d?(?:[/-](?:\d{4}|\d\d))?|\d\d?\.\d\d?\.(?:\d{4}|\d\d))\b")
DELIMITER = r"[\t|]"
LONGEST_ROW = 240
MONTH, YEAR = 31, 372  # Near enough to put dates in order.
LONGEST_STAY = 120

text, line = pl.col("text"), pl.col("line")


def in_figures(words: pl.Expr, rules: Rules) -> pl.Expr:
    """`15-Apr-2024` as `15/4/2024`."""
    for number, name in enumerate(wording(rules.language)["months"], 1):
        pattern = for_folded_text(rf"\b(\d\d?)[ -]?(?:{name})\b\.?(?:[ -](\d{{4}}|\d\d\b))?")
        words = words.str.replace_all(pattern, f"${{1}}/{number}/${{2}}")
    return words


def days_between(earlier: str, later: str) -> pl.Expr:
    """Of two columns of dates. Day and month are read in the order that puts the two closer together."""

    def parts(name: str) -> list[pl.Expr]:
        figures = pl.col(name).str.replace(r"^([0-9]{4})-([0-9]+)-([0-9]+)", "$3/$2/$1").str.extract_all("[0-9]+")
        return [figures.list.get(at, null_on_oob=True).cast(pl.Int32) for at in range(3)]

    def span(day: int, month: int) -> pl.Expr:
        first, last = parts(earlier), parts(later)
        days = (last[month] - first[month]) * MONTH + last[day] - first[day]
        years = last[2] % 100 - first[2] % 100
        within_a_year = (days + YEAR + YEAR // 2) % YEAR - YEAR // 2
        return pl.when(first[month] <= 12, last[month] <= 12).then(pl.coalesce(years * YEAR + days, within_a_year))

    day_first, month_first = span(0, 1), span(1, 0)
    return pl.when(month_first.abs() < day_first.abs()).then(month_first).otherwise(day_first.fill_null(month_first))


def column_named(words: str) -> str:
    return for_folded_text(rf"(?:[\t|] *|  ){words} *(?:[\t|\r\n]|  |$)")


def cell_under(at: pl.Expr) -> pl.Expr:
    """The cell of a `line` under the word that starts just after `at` in its `header`: by position, or by count."""
    header = pl.col("header")
    cells = pl.when(header.str.contains(DELIMITER)).then(pl.lit(DELIMITER)).otherwise(pl.lit("  +"))
    by_count = line.str.split(cells, literal=False).list.get(
        header.str.head(at + 1).str.count_matches(cells), null_on_oob=True
    )
    by_position = line.str.slice((at.cast(pl.Int32) - 1).clip(0)).str.extract(r"^[^ ]? {1,6}([^ ]+(?: [^ ]+)*)")
    aligned = header.str.contains("   ") & ~header.str.contains(DELIMITER)
    return pl.when(aligned).then(by_position).otherwise(by_count)


def end_rows(sentences: pl.DataFrame, lower: pl.Series, rules: Rules) -> tuple[pl.DataFrame, pl.Series]:
    """A drug is `stopped` if its end date is no later than the discharge, or than the start of any other drug.

    Also gives the notes in which an end date could not be placed.
    """
    columns = {"last": column_named(rules.words("end_columns")), "first": column_named(rules.words("start_columns"))}
    is_header = text.str.contains(columns["last"])
    in_list = pl.col("section").is_in(DRUG_LISTS)
    lines = sentences.with_row_index("row").filter(in_list, "opens_line")
    lines = lines.with_columns(header=pl.when(is_header & ~text.str.contains(DATE)).then(text))
    if lines["header"].is_null().all():
        return sentences, lines["note"].clear()
    starts = pl.col("header").is_not_null() | ~text.str.contains(rf"{ROW}|^[-=_|+ ]{{5}}")
    lines = lines.with_columns(header=pl.col("header").first().over("note", starts.cum_sum())).drop_nulls("header")
    whole = cut(lower, pl.col("start"), pl.col("start") + LONGEST_ROW).str.split_exact("\n", 1).struct[0]
    cells = lines.with_columns(line=whole).select(
        "row", "note", **{name: cell_under(pl.col("header").str.find(pattern) + 1) for name, pattern in columns.items()}
    )
    cells = cells.with_columns(in_figures(pl.col("first", "last"), rules).str.extract(DATE, 0))
    notes = cells.drop_nulls("last").select(pl.col("note").unique())
    leaving = for_folded_text(rf"\b{rules.words('discharge_date')}[ :\t|]+({DATE})")
    discharges = notes.with_columns(first=in_figures(pl.lit(lower).gather("note"), rules).str.extract(leaving))
    known = pl.concat([cells.select("note", "first"), discharges.with_columns(pl.col("first"))]).drop_nulls()
    passed = pl.col("days").is_between(0, LONGEST_STAY) | ((pl.col("days") > 0) & pl.col("dated"))
    pairs = cells.drop("first").drop_nulls("last").join(known.unique(), on="note")
    ended = pairs.with_columns(
        days=days_between("last", "first"), dated=pl.all_horizontal(pl.col("first", "last").str.len_bytes() > 5)
    ).filter(passed)["row"]
    undecided = cells.drop_nulls("last").filter(~pl.col("row").is_in(ended.implode()))
    groups = sentences["group"].clone().scatter(ended.unique(), pl.Series(["stopped"], dtype=GROUP))
    return sentences.with_columns(groups), undecided.join(discharges.drop_nulls(), on="note", how="anti")["note"]
