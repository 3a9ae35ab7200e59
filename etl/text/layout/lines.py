"""The shapes of a line, and whether its break was meant or only came from a narrow page."""

import polars as pl

from etl.text.folding import BOXES, cut, for_folded_text
from etl.text.frames import only_where
from etl.text.layout.labels import is_composed, words_of
from etl.text.rules import Rules

GAP = r"(?:[ ]*[\t|][ \t]*|[ ]{3,})"  # Between two cells of a table.
ROW = for_folded_text(rf"[^\s|]{GAP}[^\s|]|[^\s.:]  \S.*[^\s.:]  \S")
BULLET = rf"(?:[-*#>+={BOXES}]|\[.?\]|\d{{1,2}}(?:[)/]\s|\.\s+$)|[a-z]\) |[Rr]/ )"
DRUG_LINE = for_folded_text(
    r"^[^A-Za-z\n]{0,6}[A-Za-z][\w/-]*(?:[ \t|]+[A-Za-z(][\w()/-]*){0,3}[ \t|,:]+(?:\d ?(?:dd|x) ?)?\d[\d.,/-]* ?"
    r"(?i-u:mg|mcg|microg|ug|g|dd|ie|ui|units?)(?:[^A-Za-z]|$)"
)
LABELLED = for_folded_text(r"^[A-Z][A-Za-z /&-]{1,40}:")
DATED = for_folded_text(r"^(?:\d\d?[/-]){0,2}(?:19|20)\d\d\b")
SHOUTED_PROSE = r"^[A-Z0-9][^a-z:\t|]* [A-Z]+[^a-z\t|]*$"

NARROWEST, WIDEST = 40, 160  # Characters on a page's line.
LONGEST_WORD = 25
FULL_LINE = 55


def is_wrapped(breaks: pl.DataFrame, cased: pl.Series, rules: Rules) -> pl.Series:
    """For each line that ends without a full stop, from `line_start` to `end`: whether the next one continues it."""
    line, following, length = pl.col("line"), pl.col("next_line"), pl.col("length")
    breaks = breaks.with_columns(
        line=cut(cased, pl.col("line_start"), pl.col("end")),
        length=pl.col("end") - pl.col("line_start"),
    ).with_columns(
        unfinished=line.str.contains(for_folded_text(rf"(?:[,(]|(?i-u:\b{rules.words('unfinished')}))\s*$")),
    )
    may_be = pl.col("unfinished") | length.is_between(NARROWEST, WIDEST)
    lines = breaks.with_row_index("row").filter(may_be)
    lines = lines.with_columns(
        next_line=cut(cased, pl.col("end"), pl.col("end") + WIDEST).str.split_exact("\n", 1).struct[0]
    )

    def both(pattern: str) -> pl.Expr:
        return following.str.contains(pattern) & line.str.contains(pattern)

    capital, next_length = following.str.contains(r"^\[?[A-Z]"), following.str.len_bytes().cast(pl.Int32)
    greeting = (length < NARROWEST) & capital & line.str.contains(for_folded_text(r",\s*$"))
    is_prose = line.str.contains(r"(?:^| )[a-z][^ ]* +[^ A-Z]")
    shouted = (length >= FULL_LINE) & both(SHOUTED_PROSE)  # In such a letter, a capital opens nothing.
    fits = ((~capital & is_prose) | shouted) & (next_length <= length + LONGEST_WORD)
    lines = lines.with_columns(runs_on=pl.when("unfinished").then(~greeting).otherwise(fits))
    # Where the page's width shows, a capital may well open a name: `... and was started on\nXarelto`.
    widths = lines.filter("runs_on", length >= FULL_LINE).group_by("note").agg(width=length.max(), wraps=pl.len())
    lines = lines.join(widths.filter(pl.col("wraps") > 1), on="note", how="left", maintain_order="left")
    no_room = length + following.str.find(" |$").cast(pl.Int32) >= pl.col("width") - 1
    goes_on = (next_length >= NARROWEST) | following.str.contains(".", literal=True)
    lines = lines.filter(
        pl.col("runs_on") | (no_room & goes_on & line.str.contains(for_folded_text(r" [A-Za-z][a-z]+\s*$")))
    )
    may_head = (~pl.col("unfinished") | (length < NARROWEST)) & line.str.contains(r"^[A-Z][A-Za-z ]+[\r\n]")
    lines = only_where(lines, may_head, heading=is_composed(words_of(line), rules))
    next_item = both(DRUG_LINE) & ~(pl.col("unfinished") & (length >= FULL_LINE))
    apart = next_item | both(ROW) | both(DATED) | following.str.contains(LABELLED) | pl.col("heading").fill_null(False)
    return pl.repeat(False, breaks.height, eager=True).scatter(lines.filter(~apart)["row"], True)
