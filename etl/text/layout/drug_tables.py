"""Tables of drugs that list ended ones too: by an end date, or by a column for the discharge or for a stop."""

import polars as pl

from etl.text.folding import BOXES, TICKED, cut, for_folded_text
from etl.text.frames import only_where
from etl.text.layout.headings import DRUG_LISTS
from etl.text.layout.labels import GROUP, SECTION
from etl.text.layout.lines import GAP, ROW
from etl.text.layout.tables import DATE, LONGEST_ROW, cell_under, column_named, days_between, in_figures
from etl.text.names import Group
from etl.text.rules import Rules

LONGEST_STAY = 120  # Days. Without a year, an end date that lies further back may as well lie ahead.
MOST_DATES = 50  # Each end date is compared with each of these.

text, header, last = pl.col("text"), pl.col("header"), pl.col("last")


def read_drug_tables(sentences: pl.DataFrame, lower: pl.Series, rules: Rules) -> tuple[pl.DataFrame, pl.Series]:
    """Also gives the notes in which an end date could not be placed."""
    lines = sentences.select("note", "start", "text").with_row_index("row")
    lines = lines.filter(sentences["section"].is_in(DRUG_LISTS) & sentences["opens_line"])
    lines = lines.with_columns(has_cells=text.str.contains(r"[\t|]|  "))
    sentences, undated = read_end_dates(sentences, lines, lower, rules)
    return read_reconciliations(sentences, lines, lower, rules), undated


def rows_under(lines: pl.DataFrame, is_header: pl.Expr, lower: pl.Series) -> pl.DataFrame:
    """The rows of the tables in lists of drugs, each with its whole `line` and its `header`."""
    lines = only_where(lines, pl.col("has_cells"), header=pl.when(is_header).then(text))
    lines = lines.filter(pl.col("note").is_in(lines.drop_nulls("header")["note"].implode()))
    starts = header.is_not_null() | ~text.str.contains(rf"{ROW}|\|") | pl.col("note").diff().ne_missing(0)
    lines = lines.with_columns(header.first().over(starts.cum_sum())).filter(header != text)
    whole = cut(lower, pl.col("start"), pl.col("start") + LONGEST_ROW).str.split_exact("\n", 1).struct[0]
    return lines.with_columns(line=whole)


def cells(rows: pl.DataFrame, **columns: str) -> pl.DataFrame:
    return rows.with_columns(cell_under(header.str.find(each) + 1).alias(name) for name, each in columns.items())


def with_group(sentences: pl.DataFrame, rows: pl.Series, group: Group) -> pl.DataFrame:
    return sentences.with_columns(sentences["group"].clone().scatter(rows, pl.Series([group], dtype=GROUP)))


def read_end_dates(
    sentences: pl.DataFrame, lines: pl.DataFrame, lower: pl.Series, rules: Rules
) -> tuple[pl.DataFrame, pl.Series]:
    """A drug is `stopped` if its end date is no later than the discharge, or else than the start of another drug."""
    ends, starts = (column_named(rules.words(each)) for each in ("end_columns", "start_columns"))
    rows = rows_under(lines, text.str.contains(ends) & ~text.str.contains(DATE), lower)
    if rows.is_empty():
        return sentences, rows["note"]
    rows = cells(rows, last=ends, first=starts).select("row", "note", in_figures(pl.col("first", "last"), rules))
    rows = rows.with_columns(pl.col("first", "last").str.extract(DATE, 0))
    into_next_year = pl.lit(days_between(rows["last"], rows["first"]) > 0).fill_null(False)
    ending = rows.remove(into_next_year).drop("first").drop_nulls()
    leaving = for_folded_text(rf"\b{rules.words('discharge_date')}[ :\t|]+({DATE})")
    discharges = ending.select(pl.col("note").unique())
    discharges = discharges.with_columns(first=in_figures(pl.lit(lower).gather("note"), rules).str.extract(leaving))
    discharges = discharges.drop_nulls()
    known = pl.concat([discharges, rows.select("note", "first").drop_nulls().join(discharges, on="note", how="anti")])
    known = known.unique(maintain_order=True).group_by("note").tail(MOST_DATES)
    pairs, has_years = ending.join(known, on="note"), pl.all_horizontal(pl.col("first", "last").str.len_bytes() > 6)
    days = pl.lit(days_between(pairs["last"], pairs["first"]))
    ended = pairs.filter(days >= 0, has_years | (days <= LONGEST_STAY))["row"]
    undecided = ending.filter(~pl.col("row").is_in(ended.implode())).join(discharges, on="note", how="anti")
    return with_group(sentences, ended.unique(), "stopped"), undecided["note"]


def read_reconciliations(sentences: pl.DataFrame, lines: pl.DataFrame, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """A drug is `stopped` with a mark under `Stop`, a no under `Continue`, or nothing under `Discharge`."""
    after = column_named(rf"(?:[a-z']+ ){{0,3}}?(?:[ld]')?{rules.words('heading_leaving')}")
    stop = column_named(rules.words("heading_stopped"))
    goes_on = column_named(rf"(?:a )?{rules.words('heading_continued')}(?: [a-z']+){{0,3}} ?\??")
    arrival = for_folded_text(rf"\b{rules.words('heading_arrival')}{GAP}")
    has_both = header.str.contains(arrival) & header.str.contains(after)
    changed = column_named(rules.words("heading_changed", "goes_on"))
    asks = text.str.contains(goes_on) | (text.str.contains(stop) & text.str.contains(changed))
    asks &= ~text.str.contains(rf"[0-9\[{BOXES}]")
    rows = rows_under(lines, (text.str.contains(arrival) & text.str.contains(after)) | asks, lower)
    if rows.is_empty():
        return sentences
    rows = cells(rows, last=after, stop=stop, goes_on=goes_on)
    nothing = has_both & ~last.str.contains("[a-z0-9=]").fill_null(False)
    nothing |= pl.col("stop").str.contains(for_folded_text(rf"^\W*(?:[xv{TICKED}]|{rules.words('answer_yes')})\W*$"))
    nothing |= pl.col("goes_on").str.contains(for_folded_text(rf"^\W*(?:n|{rules.words('answer_no')})\b"))
    on_list = sentences["section"].clone().scatter(rows["row"], pl.Series(["discharge_drugs"], dtype=SECTION))
    choices = rows.filter(pl.col("stop").is_not_null(), pl.col("line").str.contains(rf"[{TICKED}]|\[ ?x"))
    sentences = with_group(sentences.with_columns(on_list), choices["row"], "continued")
    return with_group(sentences, rows.filter(nothing)["row"], "stopped")
