"""Sentences that survive abbreviations, decimals, hard line wraps, lists, and line breaks flattened to commas."""

import polars as pl

from etl.text.folding import for_folded_text
from etl.text.layout.lines import BULLET, is_wrapped
from etl.text.rules import Rules

POSSIBLE_END = for_folded_text(r"[.!?]+(?:\s+[.!]+|\s+\?+\s)*\s*(?:,\s*)?|[\n\r]\s*|:[ \t]*,\s*|,\b")

piece = pl.col("piece")


def find_ends(cased: pl.Series, rules: Rules) -> pl.DataFrame:
    """One row a sentence: its `note`, its `end`, and whether that `ends_line` and `ends_paragraph` too."""
    pieces = split_pieces(cased)
    ends_line, ends_note = pl.col("ends_line"), pl.col("ends_note")
    opens_line = (ends_line | ends_note).shift(fill_value=True)
    pieces = pieces.with_columns(
        ends_note=pl.col("note").ne_missing(pl.col("note").shift(-1)),
        ends_line=ends(r"[\n\r][\s,]*"),
        following=piece.cast(pl.Binary).bin.get(0, null_on_oob=True).shift(-1, fill_value=0).fill_null(0),
    ).with_columns(
        line_start=pl.when(opens_line).then(pl.col("end") - pl.col("length")).forward_fill(),
        flattened=ends(r"(?:^|[^.]|[^.] |\. +),\s*|\. ?,(?:| \s+|[\t-\r]\s*)"),
    )
    at_break = ends_line | pl.col("flattened")
    pieces = pieces.with_columns(
        ends_paragraph=ends(r"(?:\n[ \t\r]*\n|\r[ \t]*\r)[\s,]*", ends_line),
        closed=ends(r"[.!?:][\s,]*", at_break),
        item_follows=pl.when(at_break).then(piece.shift(-1)).str.contains(for_folded_text(f"^{BULLET}")),
    )
    open_line = ends_line & ~(pl.col("closed") | pl.col("ends_paragraph") | pl.col("item_follows") | ends_note)
    rows = pieces.select(open_line.arg_true()).to_series()
    wrapped = is_wrapped(pieces.select("note", "line_start", "end")[rows], cased, rules)
    pieces = pieces.with_columns(wrapped=pl.repeat(False, pieces.height, eager=True).scatter(rows, wrapped))
    return pieces.filter(ends_note | ends_sentence(rules)).select(
        "note", "end", "ends_paragraph", ends_line=at_break | ends_note
    )


def ends(pattern: str, where: pl.Expr | None = None) -> pl.Expr:
    """A pattern is only tried `where` it matters."""
    asked = piece if where is None else pl.when(where).then(piece)
    return asked.str.contains(for_folded_text(f"(?:{pattern})$")).fill_null(False)


def split_pieces(cased: pl.Series) -> pl.DataFrame:
    """The text cut wherever a sentence might end."""
    lengths = cased.str.len_bytes().cast(pl.Int32)
    notes = pl.select(piece=pl.lit(cased).str.split(POSSIBLE_END, inclusive=True, literal=False))
    pieces = notes.with_columns(note_start=lengths.cum_sum() - lengths).with_row_index("note").explode("piece")
    length = piece.str.len_bytes().cast(pl.Int32)
    return pieces.select("note", "piece", length=length, end=length.cum_sum() - pl.col("note_start")).filter(
        pl.col("length") > 0
    )


def ends_sentence(rules: Rules) -> pl.Expr:
    def next_is(first: str, last: str) -> pl.Expr:
        return pl.col("following").is_between(ord(first), ord(last))

    ends_line, capital = pl.col("ends_line"), next_is("A", "Z")
    in_number = ends(r"\d[.,]", next_is("0", "9"))
    shortened = rf"(?i-u:\b{rules.words('abbreviations')})\.\s*"
    leads_on = r"(?:(?:^|[\s(,:])\?|\.{4}) ?"  # As in `? AF`, and `AF ..... no`.
    initial = r"(?:^|[\s(])[A-Za-z]\."
    in_a_row = r"\.\t\s*"
    wrapped = pl.col("wrapped") | ends(shortened, ends_line & pl.col("closed") & ~capital)
    goes_on = ends(f"{shortened}|{leads_on}|{initial}|{in_a_row}", ~ends_line) | ends(f"{initial} ", ~capital)
    return (
        pl.when(ends_line)
        .then(pl.col("ends_paragraph") | pl.col("item_follows") | ~wrapped)
        .when("flattened")
        .then((pl.col("closed") | capital | pl.col("item_follows")) & ~in_number)
        .otherwise(~(in_number | goes_on | next_is("|", "|")))
    )
