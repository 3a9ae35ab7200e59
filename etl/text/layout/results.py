"""Tables of results, with a column for each day or a column for each test."""

import polars as pl

from etl.text.dates.phrases import wording
from etl.text.folding import cut, for_folded_text
from etl.text.frames import only_where
from etl.text.layout.lines import GAP
from etl.text.layout.tables import DATE, LONGEST_ROW, cell_under, days_between, in_figures
from etl.text.rules import Rules, any_of

LONGEST_TABLE = 1500
COLUMN_DATE = rf"{DATE}|(?-u:\b)[0-3][0-9]\.[01][0-9](?-u:\b)"
UNIT = r" ?(?:%|kg|lbs?|[a-z]+/[a-z]+)"
ROW_NAME = (
    rf"[a-z][a-z0-9'./]*(?: [a-z0-9'./()]+){{0,3}}(?:{GAP}|  )|[0-9][0-9]?[ -][a-z]{{3,9}}"  # `Discharge`, `3 May`
)
PLAIN_ROW = rf"[ \t|]*(?:(?:{ROW_NAME})[ \t|]*)?[0-9](?:[0-9 \t|.,/:*<>hliv-]|{UNIT})*(?:\r?\n|$)"
FIGURES = rf"(?:{PLAIN_ROW}|[ \t|]*(?:{COLUMN_DATE})(?:{GAP}|  )[^\n]*(?:\n|$))"  # After a date, any cells.
RULED = r"(?:[-=_|+: ]{4,}\r?\n)?"
CELL = r"[^ \t|\r]*[^ \t|\rhl*][^ \t|\r]*"  # Not the flag for high or low.


def newest_first(rows: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.Series:
    """Whether the header above each of these rows has falling dates, or ends with a column of earlier results."""
    if rows.is_empty():
        return pl.Series(dtype=pl.Boolean)
    above = cut(lower, (pl.col("start") - LONGEST_TABLE).clip(0), pl.col("start"))
    rows = rows.select(table=above.str.split(r"[a-z]{3}\.[ \r]*\n", literal=False).list.last())
    table = pl.col("table")
    has_names = table.str.contains(for_folded_text(rf"\d[ -]?{any_of(wording(rules.language)['months'])}\b"))
    rows = only_where(rows, has_names, figures=in_figures(table, rules)).select(table=pl.coalesce("figures", table))
    dated = table.str.extract_all(rf"(?:(?:{COLUMN_DATE})/?(?: [0-9:]{{4,5}})?[ \t|]*){{2,}}").list.last()
    earlier = f"(?:{rules.words('earlier_on')}|{rules.words('in_the_past')})"
    later = f"(?:{rules.words('on_leaving')}|{rules.words('latest')}|{rules.words('result_columns')})"
    headers = rows.select(
        dates=dated.str.extract_all(COLUMN_DATE),
        worded=table.str.contains(for_folded_text(rf"\b{later}\b[^\n]{{0,30}}{GAP}[a-z ]{{0,12}}\b{earlier}\b")),
    )
    dates = headers["dates"].list.unique(maintain_order=True).list.head(2)  # The ends may be half a year apart.
    return (days_between(dates.list.first(), dates.list.last()) < 0).fill_null(headers["worded"])


def table_cells(names: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """Under a line of names, the `window` is the cell of the newest row."""
    lines = cut(lower, pl.col("end"), pl.col("end") + LONGEST_TABLE)
    rows = (
        names.with_row_index("row")
        .filter(~pl.col("window").str.contains(r"^[^a-z\n]*[0-9]"))
        .select("row", "note", "start", "end")
    )
    rows = rows.filter(
        cut(lower, pl.col("end"), pl.col("end") + LONGEST_ROW).str.contains(
            rf"^\.?[^\n,.:]*\n{RULED}[^\n0-9]{{0,30}}[0-9]"
        )
    )
    rows = rows.filter(lines.str.contains(rf"^\.?(?:[ \t|]*[a-z/%()-][a-z0-9/%()-]*)*[ \t|]*\r?\n{RULED}{FIGURES}"))
    if rows.is_empty():
        return names
    body = lines.str.extract(rf"\n{RULED}((?:{FIGURES})+)").str.strip_chars_end().str.split("\n")
    before = cut(lower, (pl.col("start") - LONGEST_ROW).clip(0), pl.col("start")).str.split("\n").list.last()
    rows = rows.select(
        "row",
        at=before.str.len_bytes().cast(pl.Int32) - 1,
        rest=lines.str.split_exact("\n", 1).struct[0],
        header=before + cut(lower, pl.col("start"), pl.col("end") + LONGEST_ROW).str.split_exact("\n", 1).struct[0],
        top=body.list.first(),
        bottom=body.list.last(),
    )
    # Beside a name that heads no table, the next line is another test's.
    rows = rows.filter(
        pl.col("header").str.contains(f"[a-z)]{GAP}[a-z]|[a-z)]  [a-z]") | ~pl.col("top").str.contains("^[ |]*[a-z]")
    )
    rows = rows.with_columns(pl.col("top", "bottom").str.extract(rf"^[ \t|]*({COLUMN_DATE})").name.suffix("_date"))
    newest = pl.when(days_between(rows["top_date"], rows["bottom_date"]) < 0).then("top").otherwise("bottom")
    rows = rows.with_columns(line=newest)
    names_after = pl.col("rest").str.count_matches(r"[a-z][a-z0-9-]*") - pl.col("rest").str.count_matches(r"[(/][a-z]")
    by_count = (
        pl.col("line")
        .str.replace_all(UNIT, "")
        .str.extract_all(CELL)
        .list.get(-1 - names_after.cast(pl.Int32), null_on_oob=True)
    )
    aligned = pl.col("header").str.contains("   ") & (pl.col("line").str.len_bytes() > pl.col("at"))
    is_full = pl.col("line").str.count_matches("  +[^ ]") == pl.col("header").str.count_matches("  +[^ ]")
    gaps_before = pl.col("header").str.head(pl.col("at") + 1).str.count_matches("  +")
    cell = (
        pl.when(pl.col("header").str.contains(r"[\t|]") | (aligned & ~is_full))
        .then(cell_under(pl.col("at").clip(0)))
        .when(aligned)
        .then(pl.col("line").str.split("  +", literal=False).list.get(gaps_before, null_on_oob=True))
        .otherwise(by_count)
    )
    rows = rows.select("row", cell=cell).drop_nulls()
    return names.with_columns(names["window"].clone().scatter(rows["row"], rows["cell"]))
