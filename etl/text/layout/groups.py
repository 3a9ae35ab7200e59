"""The groups in a list: under a heading such as `STOP taking these medications`, or by a sign before each line."""

import polars as pl

from etl.text.folding import for_folded_text
from etl.text.frames import is_among
from etl.text.layout.labels import GROUP, SECTION
from etl.text.layout.lines import DRUG_LINE

SIGNS = {"+": "new", "-": "stopped", "=": "continued"}
SIGNED = r"^[(\[]?([-+=])[)\]]? ?[a-z]"
PROSE = for_folded_text(r"^(?:[a-z']+,? ){3}(?:\S+ ){2}.*\.\s*$")
ROW_OF_NAMES = "^[a-z]+, [a-z]+(?:,| [a-z]{1,3} )"
FEW_WORDS = for_folded_text(r"^\S+(?: \S+)?\s*$")

text, group, opens_line = pl.col("text"), pl.col("group"), pl.col("opens_line")


def assign_groups(sentences: pl.DataFrame) -> pl.DataFrame:
    """Carries a heading's `group` to its items. A heading that names drugs makes them part of the discharge list."""
    starts = group.is_not_null() | pl.col("heading").is_not_null() | pl.col("opens_note")
    runs = sentences.with_row_index("row").with_columns(run=starts.cum_sum())
    items = members(runs.filter(is_among(runs["run"], runs.filter(group.is_not_null())["run"])))
    on_list = items.filter("of_drugs")
    return sentences.with_columns(
        pl.repeat(None, sentences.height, dtype=GROUP, eager=True).scatter(items["row"], items["group"]).alias("group"),
        section=pl.when(is_among(runs["row"], on_list["row"]))
        .then(pl.lit("discharge_drugs", SECTION))
        .otherwise("section"),
    )


def members(runs: pl.DataFrame) -> pl.DataFrame:
    """A group ends where the style of its first item does: its bullet, its indent, or its single spacing."""
    place, style = pl.col("place"), pl.col("style")

    def of(at: int, column: pl.Expr) -> pl.Expr:
        return pl.when(place == at).then(column).when(place == 0).then(None).max().over("run")

    indented = text.shift().str.contains(r"\n[ \t]+$")
    bullet = text.str.extract(r"^(?:[-*+>#]|[0-9]+[.)])", 0).str.replace("[0-9]+", "1")
    runs = runs.with_columns(
        place=pl.int_range(pl.len()).over("run"),
        style=pl.coalesce(bullet, pl.when(indented).then(pl.lit(" ")), pl.lit("")),
        listed=text.str.contains(DRUG_LINE) | text.str.contains(FEW_WORDS),
        after_number=text.shift().str.contains(r"^[0-9]+\. +$"),
    )
    first_style, spaced = of(1, style), of(1, pl.col("opens_paragraph"))
    same_bullet = (style == first_style) & (style.str.strip_chars() != "")
    leaves_list = (first_style != "") & (style == "")
    new_paragraph = pl.col("opens_paragraph") & ~same_bullet & ~(spaced & pl.col("listed"))
    ends = (place > 1) & opens_line & (leaves_list | new_paragraph)
    no_story = same_bullet | pl.col("listed") | ~text.str.contains(PROSE)
    no_story |= (place == 1) & text.str.contains(ROW_OF_NAMES)
    is_item = pl.when(opens_line | pl.col("after_number")).then(no_story).otherwise(text.str.contains(FEW_WORDS))
    runs = runs.with_columns(pl.col("group", "of_drugs").first().over("run"), ends=ends.fill_null(False), item=is_item)
    beneath = pl.col("only_heading").first().over("run") & ~pl.col("ends").cum_max().over("run") & pl.col("item")
    runs = runs.filter((place == 0) | beneath)
    # Without an item, `Continue home medications` is a remark in a story.
    is_evidence = (place > 0) & (pl.col("listed") | (group != "continued"))
    has_item = is_evidence.any().over("run") | ~pl.col("only_heading").first().over("run")
    return runs.filter(has_item)


def read_signs(sentences: pl.DataFrame) -> pl.DataFrame:
    """A dash is a minus only among plus or equals signs. One `+` after a list of dashes just adds an item."""
    sign = pl.col("sign")
    opens_sign = sentences["opens_line"] & sentences["first_byte"].is_in(list(map(ord, [*SIGNS, "(", "["])))
    signed = sentences.with_row_index("row").with_columns(
        line=(opens_line.cast(pl.UInt32) + pl.col("opens_note")).cum_sum()
    )
    signed = (
        signed.select("row", "line", "text", "opens_note")
        .filter(opens_sign)
        .with_columns(sign=text.str.extract(SIGNED))
    )
    runs = signed.drop_nulls("sign").with_columns(run=(pl.col("line").diff().ne_missing(1)).cum_sum())
    other = sign != "-"
    is_list = (other.first() | (sign == "=").any() | (other & ~other.shift(-1, fill_value=True)).any()) & (pl.len() > 1)
    nested = pl.lit(sentences["text"]).gather((pl.col("row").cast(pl.Int64) - 1).clip(0)).str.extract(r"\n([ \t]*)$")
    runs = runs.filter(is_among(runs["run"], runs.filter(other)["run"]))
    runs = runs.with_columns(indent=pl.when(~pl.col("opens_note")).then(nested).fill_null("")).filter(
        is_list.over("run"), pl.col("indent").n_unique().over("run") == 1
    )
    groups = runs["sign"].replace_strict(SIGNS, return_dtype=GROUP)
    return sentences.with_columns(sentences["group"].clone().scatter(runs["row"], groups))
