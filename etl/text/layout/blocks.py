"""A batch of texts as sentences, each with the section and the group that it stands in."""

from typing import NamedTuple

import polars as pl

from etl.text.folding import byte_at, cut
from etl.text.frames import is_among, spread
from etl.text.layout.drug_tables import read_end_dates, read_reconciliations
from etl.text.layout.flattened import lost_breaks, with_line_breaks
from etl.text.layout.groups import assign_groups, read_signs
from etl.text.layout.headings import find_headings
from etl.text.layout.sections import assign_sections, mark_margins
from etl.text.layout.sentences import find_ends, split_pieces
from etl.text.rules import Rules

COLUMNS = ("note", "start", "end", "text", "opens_line", "only_heading", "section", "group", "moment")


class Layout(NamedTuple):
    lower: pl.Series  # The texts in lower case, with the line breaks that they had lost.
    sentences: pl.DataFrame  # `text` is in lower case. `moment` is `arrival` or `leaving` under such a heading.
    unread: pl.DataFrame  # A `structure` that was seen in a `note` and not understood.


def lay_out(cased: pl.Series, rules: Rules) -> Layout:
    pieces = split_pieces(cased)
    breaks = lost_breaks(pieces, cased, rules).filter(pl.col("end") > 0).unique().sort("note", "end")
    lower = with_line_breaks(cased.str.to_lowercase(), breaks)
    sentences = with_openings(add_breaks(find_ends(pieces, cased, rules), breaks), lower).pipe(without_rules)
    headings = find_headings(sentences, cased, rules)
    labels = headings.select("heading", "group", "moment", "of_drugs", "cell", only_heading="alone")
    sentences = (
        sentences.hstack(spread(labels, headings["row"], sentences.height))
        .with_columns(pl.col("only_heading").fill_null(False))
        .pipe(assign_sections)
        .pipe(mark_margins, rules)
        .pipe(assign_groups)
        .pipe(read_signs)
    )
    sentences, undated = read_end_dates(sentences, lower, rules)
    sentences = read_reconciliations(sentences, lower, rules)
    mixed = headings.filter("mixed", pl.col("group").is_not_null())["note"]
    return Layout(
        lower,
        sentences.select(COLUMNS).rechunk(),
        pl.concat([seen(undated, "drug_table"), seen(mixed, "drug_group")]),
    )


def seen(notes: pl.Series, structure: str) -> pl.DataFrame:
    return notes.unique().to_frame("note").with_columns(structure=pl.lit(structure))


def add_breaks(ends: pl.DataFrame, breaks: pl.DataFrame) -> pl.DataFrame:
    place = pl.col("place")
    breaks = breaks.with_columns(ends_paragraph=False, ends_line=True)
    ends, breaks = (
        each.with_columns(place=pl.col("note").cast(pl.Int64) * 2**32 + pl.col("end")) for each in (ends, breaks)
    )
    both = ends.merge_sorted(breaks, "place")
    repeats = (place == place.shift(-1)).fill_null(False)
    flags = pl.col("ends_line", "ends_paragraph")
    merged = flags | (flags.shift() & repeats.shift()).fill_null(False)
    return both.with_columns(merged).filter(place.ne_missing(place.shift(-1))).drop("place")


def with_openings(ends: pl.DataFrame, lower: pl.Series) -> pl.DataFrame:
    opens_note = pl.col("note").ne_missing(pl.col("note").shift())
    return (
        ends.with_columns(
            start=pl.when(opens_note).then(0).otherwise(pl.col("end").shift()),
            opens_note=opens_note,
            opens_line=pl.col("ends_line").shift(fill_value=True),
            opens_paragraph=opens_note | pl.col("ends_paragraph").shift(fill_value=True),
        )
        .rechunk()
        .with_columns(text=cut(lower, pl.col("start"), pl.col("end")))
    )


def without_rules(sentences: pl.DataFrame) -> pl.DataFrame:
    """A line of dashes under a heading or a header row is not its content."""
    rows = sentences.select("text", "opens_line", "opens_note").with_row_index("row")
    rows = rows.filter("opens_line", ~pl.col("opens_note"), byte_at(pl.col("text"), 1).is_in(list(b"-=_*~|:+ ")))
    ruled = rows.filter(pl.col("text").str.contains(r"^[-=_*~|][-=_*~|:+ ]{4,}[ \t\r\n]*$"))["row"]
    return sentences.filter(~is_among(pl.int_range(sentences.height, eager=True), ruled)) if ruled.len() else sentences
