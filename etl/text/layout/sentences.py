"""Sentences that survive abbreviations, decimals, hard line wraps, lists, and line breaks flattened to commas."""

import polars as pl

from etl.text.folding import cut, for_folded_text
from etl.text.rules import Rules

POSSIBLE_END = for_folded_text(r"[.!?][.!?\s]*(?:,\s*)?|[\n\r]\s*|:[ \t]*,\s*|,\b")
WRAPPED_LINE = 40  # A shorter line was ended on purpose.


def split_sentences(cased: pl.Series, lower: pl.Series, rules: Rules) -> pl.DataFrame:
    """One row a sentence, with its `note`, offsets, lower-case `text`, and its place in the line and paragraph."""
    pieces = split_pieces(cased)
    piece = pl.col("piece")

    def ends(pattern: str) -> pl.Expr:
        return piece.str.contains(for_folded_text(pattern) + "$")

    pieces = pieces.with_columns(
        ends_note=pl.col("note").ne_missing(pl.col("note").shift(-1)),
        ends_line=ends(r"[\n\r][\s,]*"),
        ends_paragraph=ends(r"(?:\n[ \t\r]*\n|\r[ \t]*\r)[\s,]*"),
        flattened=ends(r",\s*") & ~ends(r"\. ?, "),
        closed=ends(r"[.!?:][\s,]*"),
        shortened=ends(rf"(?i-u:\b{rules.words('abbreviations')})\.\s*"),
        initial=ends(r"(?:^|[\s(])[A-Za-z]\. ?"),
        unfinished=ends(rf"(?:[,(]|(?i-u:\b{rules.words('unfinished')}))\s*"),
        leads_on=ends(r"(?:(?:^|[\s(,:])\?|\.{4}) ?"),  # As in `? AF`, and `AF ..... no`.
        in_number=ends(r"\d[.,]"),
        spaced=ends(r"\s"),
        following=piece.cast(pl.Binary).bin.get(0, null_on_oob=True).shift(-1, fill_value=0).fill_null(0),
        item_follows=piece.str.contains(for_folded_text(r"^(?:[-*#>\[+]|\d{1,2}(?:\)|\.\s+$)|[a-z]\) )")).shift(-1),
    )
    last = pieces.filter(pl.col("ends_note") | ends_sentence())
    ends_line = pl.col("ends_line") | pl.col("flattened") | pl.col("ends_note")
    opens_note = pl.col("ends_note").shift(fill_value=True)
    return last.select(
        "note",
        "end",
        start=pl.when(opens_note).then(0).otherwise(pl.col("end").shift()),
        ends_line=ends_line,
        opens_note=opens_note,
        opens_line=ends_line.shift(fill_value=True),
        opens_paragraph=opens_note | pl.col("ends_paragraph").shift(fill_value=True),
    ).with_columns(text=cut(lower, pl.col("start"), pl.col("end")))


def split_pieces(cased: pl.Series) -> pl.DataFrame:
    """The text cut wherever a sentence might end."""
    lengths = cased.str.len_bytes().cast(pl.Int32)
    notes = pl.select(piece=pl.lit(cased).str.split(POSSIBLE_END, inclusive=True, literal=False))
    pieces = notes.with_columns(note_start=lengths.cum_sum() - lengths).with_row_index("note").explode("piece")
    length = pl.col("piece").str.len_bytes().cast(pl.Int32)
    return (
        pieces.with_columns(length=length, total=length.cum_sum())
        .filter(pl.col("length") > 0)
        .select("note", "piece", "total", "length", end=pl.col("total") - pl.col("note_start"))
    )


def ends_sentence() -> pl.Expr:
    def next_is(first: str, last: str) -> pl.Expr:
        return pl.col("following").is_between(ord(first), ord(last))

    capital, digit = next_is("A", "Z"), next_is("0", "9")
    opens_line = (pl.col("ends_line") | pl.col("ends_note")).shift(fill_value=True)
    line_start = pl.when(opens_line).then(pl.col("total") - pl.col("length")).forward_fill()
    runs_on = pl.col("unfinished") | ((pl.col("total") - line_start >= WRAPPED_LINE) & ~capital)
    wrapped = pl.when("closed").then(pl.col("shortened") & ~capital).otherwise(runs_on)
    return (
        pl.when("ends_line")
        .then(pl.col("ends_paragraph") | pl.col("item_follows") | ~wrapped)
        .when("flattened")
        .then(pl.col("closed") | capital | pl.col("item_follows"))
        .otherwise(
            ~(pl.col("in_number") & digit)
            & ~pl.col("shortened")
            & ~pl.col("leads_on")
            & ~(pl.col("initial") & ~(capital & pl.col("spaced")))
        )
    )
