"""Sentences that survive abbreviations, decimals, hard line wraps, lists, and line breaks flattened to commas."""

import polars as pl

from etl.text.folding import byte_at, for_folded_text, with_common_openings
from etl.text.frames import only_where
from etl.text.layout.lines import BULLET, is_wrapped
from etl.text.rules import Rules

POSSIBLE_END = for_folded_text(r"[.!?]+(?:\s+[.!]+|\s+\?+\s)*\s*(?:,\s*)?|[\n\r]\s*|:[ \t]*,\s*|,\b")
LINE_BREAK = r"[\n\r][\s,]*"
FLATTENED_BREAK = r"(?:^|[^.]|[^.] |\. +),\s*|\. ?,(?:| \s+|\t\s*)"
BLANK_LINE = r"(?:\n[ \t\r]*\n|\r[ \t]*\r)[\s,]*"
LONGEST_ITEM = 300  # Characters. A longer one ends with a full stop.

piece, ends_line, breaks_line = pl.col("piece"), pl.col("ends_line"), pl.col("breaks_line")


def find_ends(pieces: pl.DataFrame, cased: pl.Series, rules: Rules) -> pl.DataFrame:
    """One row a sentence: its `note`, its `end`, and whether that `ends_line` and `ends_paragraph` too."""
    ends_note, closed, item_follows = pl.col("ends_note"), pl.col("closed"), pl.col("item_follows")
    opens_line = (breaks_line | ends_note).shift(fill_value=True)
    pieces = pieces.with_columns(
        ends_note=pl.col("note").ne_missing(pl.col("note").shift(-1)),
        following=byte_at(piece, 0).shift(-1, fill_value=0).fill_null(0),
    ).with_columns(line_start=pl.when(opens_line).then("start").forward_fill())
    pieces = only_where(pieces, ends_line, closed=ends(r"[.!?:][\s,]*"), ends_paragraph=ends(BLANK_LINE))
    pieces = only_where(pieces, ends_line.shift(), item_follows=piece.str.contains(for_folded_text(f"^{BULLET}")))
    pieces = pieces.with_columns(item_follows=item_follows & ~pl.lit(is_stray_number(pieces)))
    pieces = pieces.with_columns(item_follows.shift(-1).fill_null(False), pl.col("ends_paragraph").fill_null(False))
    open_line = breaks_line & ~(closed | pl.col("ends_paragraph") | item_follows | ends_note)
    rows = pieces.select(open_line.arg_true()).to_series()
    wrapped = is_wrapped(pieces.select("note", "line_start", "end")[rows], cased, rules)
    pieces = pieces.with_columns(wrapped=pl.repeat(False, pieces.height, eager=True).scatter(rows, wrapped))
    return pieces.filter(ends_note | pl.lit(ends_sentence(pieces, rules))).select(
        "note", "end", "ends_paragraph", ends_line=ends_line | ends_note
    )


def is_stray_number(pieces: pl.DataFrame) -> pl.Series:
    """A `4.` that no `3.` came before is the end of a wrapped sentence."""
    items = pieces.with_row_index("row").filter(pl.col("length") <= len("10.   "))
    numbers = items.select(
        "row", "note", "end", number=piece.str.extract(r"^([0-9]{1,2})\.[ \t]").cast(pl.Int32)
    ).drop_nulls()
    number, note = pl.col("number"), pl.col("note")
    in_a_row = ((number.diff() == 1) & (note.diff() == 0) & (pl.col("end").diff() < LONGEST_ITEM)).fill_null(False)
    strays = numbers.filter(number != 1, ~in_a_row, ~in_a_row.shift(-1, fill_value=False))
    return pl.repeat(False, pieces.height, eager=True).scatter(strays["row"], True)


def ends(pattern: str) -> pl.Expr:
    return piece.str.contains(for_folded_text(f"(?:{pattern})$"))


def split_pieces(cased: pl.Series) -> pl.DataFrame:
    """The text cut wherever a sentence might end. `ends_line` also holds for a comma that `breaks_line` no more."""
    lengths = cased.str.len_bytes().cast(pl.Int32)
    notes = pl.select(piece=pl.lit(cased).str.split(with_common_openings(POSSIBLE_END), inclusive=True, literal=False))
    pieces = notes.with_columns(note_start=lengths.cum_sum() - lengths).with_row_index("note").explode("piece")
    length = piece.str.len_bytes().cast(pl.Int32)
    pieces = pieces.select("note", "piece", length=length, end=length.cum_sum() - pl.col("note_start"))
    pieces = pieces.filter(pl.col("length") > 0).with_columns(start=pl.col("end") - pl.col("length"))
    pieces = pieces.with_columns(ends_line=ends(rf"{LINE_BREAK}|{FLATTENED_BREAK}"))
    return only_where(pieces, ends_line, breaks_line=ends(LINE_BREAK)).with_columns(breaks_line.fill_null(False))


def ends_sentence(pieces: pl.DataFrame, rules: Rules) -> pl.Series:
    def next_is(first: str, last: str) -> pl.Expr:
        return pl.col("following").is_between(ord(first), ord(last))

    capital, closed, item_follows = next_is("A", "Z"), pl.col("closed"), pl.col("item_follows")
    shortened = rf"(?i-u:\b{rules.words('abbreviations')})\.\s*"
    leads_on = r"(?:(?:^|[\s(,:\x22])\?|\.{4}) ?"  # As in `? AF`, and `AF ..... no`.
    initial, in_a_row = r"(?:^|[\s(])[A-Za-z]\.", r"\.\t\s*"
    pieces = (
        pieces.pipe(only_where, next_is("0", "9"), in_number=ends(r"\d[.,]"))
        .pipe(only_where, ~ends_line, goes_on=ends(f"{shortened}|{leads_on}|{initial}|{in_a_row}"))
        .pipe(only_where, ~capital, shortened=ends(f"{shortened}|{initial} "))
        .with_columns(pl.col("in_number", "goes_on", "shortened").fill_null(False))
    )
    return pieces.select(
        pl.when(breaks_line)
        .then(pl.col("ends_paragraph") | item_follows | ~pl.any_horizontal("wrapped", "shortened"))
        .when(ends_line)
        .then((closed | capital | item_follows) & ~pl.col("in_number"))
        .otherwise(~pl.any_horizontal("in_number", "goes_on", "shortened", next_is("|", "|")))
    ).to_series()
