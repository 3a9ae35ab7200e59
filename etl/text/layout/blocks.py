"""A batch of texts as sentences, each with the section and the group that it stands in."""

from typing import NamedTuple

import numpy as np
import polars as pl

from etl.text.frames import only_where, spread
from etl.text.joined import Joined
from etl.text.layout.drug_tables import read_drug_tables
from etl.text.layout.flattened import lost_breaks, lower_with_breaks
from etl.text.layout.groups import assign_groups, read_signs
from etl.text.layout.headings import find_headings
from etl.text.layout.pieces import split_pieces
from etl.text.layout.sections import assign_sections, mark_margins
from etl.text.layout.sentences import find_ends
from etl.text.rules import Rules

COLUMNS = ("note", "start", "end", "text", "opens_line", "only_heading", "section", "group", "moment")


class Layout(NamedTuple):
    lower: pl.Series  # The texts in lower case, with the line breaks that they had lost.
    sentences: pl.DataFrame  # `text` is in lower case. `moment` is `arrival` or `leaving` under such a heading.
    unread: pl.DataFrame  # A `structure` that was seen in a `note` and not understood.


def lay_out(cased: pl.Series, rules: Rules) -> Layout:
    joined = Joined.of(cased)
    sentences, lower = split_sentences(cased, joined, rules)
    headings = find_headings(sentences, cased, joined, rules)
    labels = headings.select("heading", "group", "moment", "of_drugs", "cell", only_heading="alone")
    sentences = (
        sentences.hstack(spread(labels, headings["row"], sentences.height))
        .with_columns(pl.col("only_heading").fill_null(False))
        .pipe(assign_sections)
        .pipe(mark_margins, rules)
        .pipe(assign_groups)
        .pipe(read_signs)
    )
    sentences, undated = read_drug_tables(sentences, lower, rules)
    mixed = headings.filter("mixed", pl.col("group").is_not_null())["note"]
    return Layout(
        lower,
        sentences.select(COLUMNS).rechunk(),
        pl.concat([seen(undated, "drug_table"), seen(mixed, "drug_group")]),
    )


def seen(notes: pl.Series, structure: str) -> pl.DataFrame:
    return notes.unique().to_frame("note").with_columns(structure=pl.lit(structure))


def split_sentences(cased: pl.Series, joined: Joined, rules: Rules) -> tuple[pl.DataFrame, pl.Series]:
    pieces = split_pieces(joined)
    lost = lost_breaks(pieces, cased, rules).filter(pl.col("end") > 0)
    breaks = (pl.Series(joined.bounds).gather(lost["note"]) + lost["end"]).unique().sort().to_numpy()
    lower = lower_with_breaks(joined, breaks)
    ends = add_breaks(find_ends(pieces, cased, rules), breaks)
    opens_note = pl.col("note").ne_missing(pl.col("note").shift())
    sentences = lower.parts(ends["place"].to_numpy()).with_columns(
        ends["ends_line"],
        opens_note=opens_note,
        opens_line=ends["ends_line"].shift(fill_value=True),
        opens_paragraph=opens_note | ends["ends_paragraph"].shift(fill_value=True),
    )
    return without_rules(sentences.rechunk()), lower.texts()


def add_breaks(ends: pl.DataFrame, breaks: np.ndarray) -> pl.DataFrame:
    """Each ends a line, whether or not a sentence ended there already."""
    places, ends_line, ends_paragraph = (ends[name].to_numpy() for name in ("place", "ends_line", "ends_paragraph"))
    rows = places.searchsorted(breaks)
    ends_line[rows[is_known := places[rows] == breaks]] = True
    rows, breaks = rows[~is_known], breaks[~is_known]
    return pl.DataFrame(
        {
            "place": np.insert(places, rows, breaks),
            "ends_line": np.insert(ends_line, rows, True),
            "ends_paragraph": np.insert(ends_paragraph, rows, False),
        }
    )


def without_rules(sentences: pl.DataFrame) -> pl.DataFrame:
    """A line of dashes under a heading or a header row is not its content."""
    may_be = pl.col("opens_line") & ~pl.col("opens_note") & pl.col("first_byte").is_in(list(b"-=_*~|"))
    is_rule = pl.col("text").str.contains(r"^[-=_*~|][-=_*~|:+ ]{4,}[ \t\r\n]*$")
    ruled = only_where(sentences, may_be, ruled=is_rule)["ruled"].fill_null(False)
    return sentences.remove(ruled) if ruled.any() else sentences
