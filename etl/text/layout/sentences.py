"""Sentences that survive abbreviations, decimals, hard line wraps, lists, and line breaks flattened to commas."""

import polars as pl

from etl.text.folding import for_folded_text
from etl.text.frames import only_where
from etl.text.layout.lines import BULLET, is_wrapped
from etl.text.layout.pieces import ends
from etl.text.rules import Rules

LONGEST_ITEM = 300  # Characters. A longer one ends with a full stop.
INITIAL = r"(?:^|[\s(])[A-Za-z]\."
LEADS_ON = r"(?:(?:^|[\s(,:\x22])\?|\.{4}) ?"  # As in `? AF`, and `AF ..... no`.
IN_A_ROW = r"\.\t\s*"

text, ends_line, breaks_line = pl.col("text"), pl.col("ends_line"), pl.col("breaks_line")
closed, ends_paragraph, item_follows = pl.col("closed"), pl.col("ends_paragraph"), pl.col("item_follows")
length = pl.col("end") - pl.col("start")


def find_ends(pieces: pl.DataFrame, cased: pl.Series, rules: Rules) -> pl.DataFrame:
    """One row a sentence: the `place` of its end, and whether that `ends_line` and `ends_paragraph` too."""
    ends_note, goes_on = pl.col("ends_note"), pl.col("goes_on")
    pieces = pieces.with_columns(
        ends_note=pl.col("note").ne_missing(pl.col("note").shift(-1)),
        following=pl.col("first_byte").shift(-1, fill_value=0),
    ).pipe(with_goes_on, rules)
    undecided = ends_line & ~ends_paragraph & (~closed | goes_on)
    may_be_item = undecided.shift() & ~pl.lit(is_stray_number(pieces))
    pieces = only_where(pieces, may_be_item, is_item=text.str.contains(for_folded_text(f"^{BULLET}")))
    pieces = pieces.with_columns(item_follows=pl.col("is_item").shift(-1).fill_null(False))
    line_start = pl.when((breaks_line | ends_note).shift(fill_value=True)).then("start").forward_fill()
    open_line = breaks_line & ~(closed | ends_paragraph | item_follows | ends_note)
    rows = pieces.select(open_line.arg_true()).to_series()
    wrapped = is_wrapped(pieces.select("note", "end", line_start=line_start)[rows], cased, rules)
    pieces = pieces.with_columns(wrapped=pl.repeat(False, pieces.height, eager=True).scatter(rows, wrapped))
    in_number = pl.col("after_digit").fill_null(False) & pl.col("last_byte").is_in(list(b".,")) & next_is("0", "9")
    ends_sentence = (
        pl.when(breaks_line)
        .then(ends_paragraph | item_follows | ~(pl.col("wrapped") | goes_on))
        .when(ends_line)
        .then((closed | next_is("A", "Z") | item_follows) & ~in_number)
        .otherwise(~(in_number | goes_on | next_is("|", "|")))
    )
    sentences = pieces.select(ends_paragraph, ends_line | ends_note, place=pl.col("place") + length)
    return sentences.filter(pieces.select(ends_note | ends_sentence).to_series())


def next_is(first: str, last: str) -> pl.Expr:
    return pl.col("following").is_between(ord(first), ord(last))


def with_goes_on(pieces: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Whether a piece's last mark is no full stop. Before a capital, a line's end and an initial's blank prevail."""
    shortened, capital = rf"(?i-u:\b{rules.words('abbreviations')})\.\s*", next_is("A", "Z")
    pieces = only_where(pieces, ~ends_line, in_line=ends(f"{shortened}|{LEADS_ON}|{INITIAL}|{IN_A_ROW}"))
    pieces = only_where(pieces, closed & ~capital & ~ends_paragraph, shortened=ends(f"{shortened}|{INITIAL} "))
    return pieces.with_columns(goes_on=pl.any_horizontal("in_line", "shortened").fill_null(False))


def is_stray_number(pieces: pl.DataFrame) -> pl.Series:
    """A `4.` that no `3.` came before is the end of a wrapped sentence."""
    items = pieces.select("note", "end", "text").with_row_index("row")
    items = items.filter(pieces.select((length <= len("10.   ")) & pl.col("first_byte").is_between(*b"09")).to_series())
    numbers = items.select(
        "row", "note", "end", number=text.str.extract(r"^([0-9]{1,2})\.[ \t]").cast(pl.Int32)
    ).drop_nulls()
    number, note = pl.col("number"), pl.col("note")
    in_a_row = ((number.diff() == 1) & (note.diff() == 0) & (pl.col("end").diff() < LONGEST_ITEM)).fill_null(False)
    strays = numbers.filter(number != 1, ~in_a_row, ~in_a_row.shift(-1, fill_value=False))
    return pl.repeat(False, pieces.height, eager=True).scatter(strays["row"], True)
