"""The section that each sentence stands in."""

from typing import get_args

import polars as pl

from etl.text.folding import cut, for_folded_text
from etl.text.frames import spread
from etl.text.names import Section
from etl.text.rules import Rules

SECTION = pl.Enum(["", *get_args(Section)])
LONGEST_HEADING = 72
LABEL = for_folded_text(r"^[\s#*=>\[_-]*(?:\d\)\s*)?([a-z][a-z\s,/&'().-]*)")
BEFORE_A_SLASH = r"^([a-z]+)/"  # As in `VG/ hypertensie`.

# Opened in mid-line, these end with the line, and the section around them goes on.
ASIDES = ("family", "social", "allergies", "exam", "tests", "home_drugs")
# These silence what they hold, so they end with their paragraph at the latest.
SHORT_SECTIONS = ("family", "allergies", "denied", "differential")
NOT_AFTER_A_LIST = ("course", "complaint", "history", "home_drugs", "exam", "tests", "conclusion", "plan")
SHORTEST_STORY = 350  # Characters of a letter before its closing list of drugs.


def assign_sections(sentences: pl.DataFrame, cased: pl.Series, rules: Rules) -> pl.DataFrame:
    """Adds `section`, and `only_heading` for a sentence that is nothing else."""
    headings = find_headings(sentences.with_row_index("row"), cased, rules).pipe(place_drug_lists)

    heading, alone = pl.col("heading"), pl.col("only_heading")
    aside = heading.is_in(SHORT_SECTIONS) | (heading.is_in(ASIDES) & ~alone)
    sentences = sentences.hstack(
        spread(headings.select("heading", only_heading="alone"), headings["row"], sentences.height)
    )
    sentences = sentences.with_columns(alone.fill_null(False), aside=aside.fill_null(False))

    def from_heading(column: pl.Expr) -> pl.Expr:
        return pl.when(heading.is_not_null()).then(column).forward_fill()

    has_content = ~alone.shift(fill_value=False)
    aside_ends = (
        pl.when(from_heading(alone))
        .then(pl.col("opens_paragraph") & has_content)
        .otherwise(pl.col("opens_line") | ~from_heading(pl.col("opens_line")))
    )
    in_aside = pl.when(heading.is_not_null()).then("aside").when(aside_ends | pl.col("opens_note")).then(False)
    none = pl.lit("", SECTION)
    around = pl.when(heading == "title").then(none).when(heading.is_not_null() & ~pl.col("aside")).then(heading)
    around = around.when("opens_note").then(none)
    section = pl.when(in_aside.forward_fill()).then(heading.forward_fill()).otherwise(around.forward_fill())
    return sentences.select("note", "start", "end", "text", "only_heading", section=section)


def find_headings(sentences: pl.DataFrame, cased: pl.Series, rules: Rules) -> pl.DataFrame:
    text, label = pl.col("text"), pl.col("label")
    whole_line = pl.col("opens_line") & pl.col("ends_line") & (pl.col("end") - pl.col("start") <= LONGEST_HEADING)
    candidates = sentences.filter(
        whole_line | text.str.contains(":", literal=True) | text.str.contains("^[a-z]+/")
    ).with_columns(head=cut(cased, pl.col("start"), pl.min_horizontal("end", pl.col("start") + LONGEST_HEADING + 8)))
    name = pl.col("head").str.split_exact(":", 1).struct[0]
    candidates = candidates.with_columns(
        name=name,
        colon=pl.col("head").str.contains(":", literal=True),
        alone=~text.str.contains(r":[^a-z0-9]*[a-z0-9_]|^[a-z]+/ "),
    )
    names = candidates.select(pl.col("name").unique())
    names = names.with_columns(label=pl.col("name").str.to_lowercase().str.extract(LABEL)).with_columns(
        known=section_named(label, rules),
        first_part=section_named(label.str.replace(rf"(?s)(?:[,/(&]| {rules.conjunctions} ).*", ""), rules),
        slashed=section_named(label.str.extract(BEFORE_A_SLASH), rules),
        shouted=pl.col("name").str.contains(r"^[^a-z]*[A-Z]{5}[^a-z]*$"),
        plain=~pl.col("name").str.contains(r"[a-zA-Z].*[0-9]"),
        is_item=pl.col("name").str.contains(r"^ *[-*#]"),
    )
    candidates = candidates.join(names, on="name", maintain_order="left")
    set_apart = pl.col("colon") | pl.col("opens_paragraph") | pl.col("shouted")
    unknown = (
        pl.col("opens_line")
        & pl.col("plain")
        & ~pl.col("is_item")
        & (
            pl.when("shouted")
            .then(pl.col("colon") | pl.col("opens_paragraph"))
            .otherwise(pl.col("colon") & pl.col("alone") & pl.col("opens_paragraph"))
        )
    )
    heading = pl.coalesce(
        pl.when("plain").then("known"),
        pl.when(pl.col("plain") & set_apart & ~pl.col("name").str.contains(r"\.\s*$")).then("first_part"),
        "slashed",
        # A capital line without a colon, right under a heading, is that section's content.
        pl.when(unknown & pl.col("row").diff().ne_missing(1).or_(pl.col("colon"))).then(pl.lit("other", SECTION)),
    )
    length = pl.lit(cased.str.len_bytes()).gather("note")
    near_end = (pl.col("start") > SHORTEST_STORY) & (pl.col("start") > 0.6 * length)
    return candidates.select("row", "note", "alone", heading=heading, near_end=near_end).filter(
        pl.col("heading").is_not_null(), ~pl.col("heading").is_in(["denied", "differential"]) | pl.col("alone")
    )


def place_drug_lists(headings: pl.DataFrame) -> pl.DataFrame:
    """A plain `Medication` holds the discharge drugs when it follows the conclusion, or ends the letter."""
    heading, row = pl.col("heading"), pl.col("row")

    def last(*sections: str) -> pl.Expr:
        return pl.when(heading.is_in(sections)).then(row.cast(pl.Int64)).otherwise(-1).max().over("note")

    closes = heading.is_in(["conclusion", "course"]).cum_max().over("note") & (last("discharge_drugs") < 0)
    closes &= row > last("course", "complaint", "history", "home_drugs", "exam", "tests")
    closes |= pl.col("near_end") & (last("discharge_drugs") < 0) & (row > last(*NOT_AFTER_A_LIST))
    discharge = pl.lit("discharge_drugs", SECTION)
    return headings.with_columns(heading=pl.when((heading == "drugs") & closes).then(discharge).otherwise(heading))


def section_named(label: pl.Expr, rules: Rules) -> pl.Expr:
    words = label.str.replace_all(r"[^a-z]+", " ").str.strip_chars()
    return words.replace_strict(rules.headings, default=None, return_dtype=SECTION)
