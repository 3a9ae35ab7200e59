"""How far a heading reaches."""

import polars as pl

from etl.text.folding import for_folded_text
from etl.text.frames import is_among, only_where
from etl.text.layout.labels import SECTION
from etl.text.rules import Rules

# Opened in mid-line, these end with the line, and the section around them goes on.
ASIDES = ("family", "social", "allergies", "exam", "tests", "home_drugs", "leaflet", "letterhead")
# These silence what they hold, so they end with their paragraph at the latest.
SHORT_SECTIONS = ("family", "allergies", "denied", "differential")
# Opened in mid-line, these end with their paragraph: a story without a heading often follows.
PARAGRAPHS = ("history", "drugs")
SHORTEST_PROSE = 70  # Characters in a sentence.
TOP = 600  # Characters that a letterhead may take.
LONGEST_SIGNATURE, LONGEST_ASIDE = 400, 200
POSTSCRIPT = for_folded_text(r"^\w+ ?:|^p\.? ?s\b|(?:[a-z]+ ){6}.*\.\s*$|\d ?mg\b")
DOCTOR = r"^(?:prof|dra?|pr)[. ]"
SPECIALTIES = r"^[^0-9:]+(?: [-*|/] [^0-9:]+){2}$"

text, heading, alone, section = pl.col("text"), pl.col("heading"), pl.col("only_heading"), pl.col("section")
NONE = pl.lit("", SECTION)


def assign_sections(sentences: pl.DataFrame) -> pl.DataFrame:
    """Adds `section`, from each sentence's own `heading`; and carries a heading's `moment` through its paragraph."""
    aside = heading.is_in(SHORT_SECTIONS) | (heading.is_in(ASIDES) & ~alone)
    # The story of the complaint does not go on after the examination.
    major = pl.when(heading.is_not_null() & ~aside).then(heading).when("opens_note").then(NONE).forward_fill()
    story_ends = (major == "complaint") | ((major == "history") & pl.col("opens_paragraph"))
    aside &= ~(heading.is_in(["exam", "tests"]) & story_ends)
    sentences = sentences.with_columns(aside=aside.fill_null(False))

    def from_heading(column: pl.Expr) -> pl.Expr:
        return pl.when(heading.is_not_null()).then(column).forward_fill()

    next_paragraph = pl.col("opens_note") | (pl.col("opens_paragraph") & ~alone.shift(fill_value=False))
    aside_ends = (
        pl.when(from_heading(alone))
        .then(next_paragraph)
        .otherwise(pl.col("opens_line") | ~from_heading(pl.col("opens_line")))
    )
    # Where line breaks were lost, one that silences the text must not run on to the end.
    silences = from_heading(heading.is_in(["letterhead", "family"]) & ~alone)
    aside_ends |= silences & (pl.col("start") - from_heading(pl.col("start")) > LONGEST_ASIDE)
    in_aside = pl.when(heading.is_not_null()).then("aside").when(aside_ends | pl.col("opens_note")).then(False)
    opens = heading.is_not_null() & ~pl.col("aside")
    brief = pl.when(opens).then(heading.is_in(PARAGRAPHS) & ~alone & ~pl.col("cell"))
    over = pl.col("opens_note") | (next_paragraph & brief.forward_fill())
    # So does a list of past illnesses, where the next paragraph is prose.
    is_item = pl.col("first_byte").is_in(list(b"-*#+0123456789"))
    listed = pl.when(opens).then((heading == "history") & alone & is_item.shift(-1, fill_value=False)).forward_fill()
    over |= next_paragraph & listed & ~is_item & (pl.col("end") - pl.col("start") > SHORTEST_PROSE)
    around = pl.when(heading == "title").then(NONE).when(opens).then(heading).when(over).then(NONE)
    timed = pl.when(pl.col("moment").is_not_null()).then(True).when(next_paragraph | opens).then(False)
    return sentences.with_columns(
        section=pl.when(in_aside.forward_fill()).then(heading.forward_fill()).otherwise(around.forward_fill()),
        moment=pl.when(timed.forward_fill()).then(pl.col("moment").forward_fill()),
    )


def mark_margins(sentences: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """`Heart Failure Clinic` in a letterhead or a signature is no finding."""
    start, signs = pl.col("start"), heading == "signature"
    sentences = only_where(sentences, section == "signature", postscript=text.str.contains(POSTSCRIPT))
    too_far = start - pl.when(signs).then(start).forward_fill() > LONGEST_SIGNATURE
    signed = pl.when(signs).then(True).when(pl.col("postscript") | too_far).then(False).forward_fill()
    return sentences.with_columns(
        section=pl.when(in_letterhead(sentences, rules))
        .then(pl.lit("letterhead", SECTION))
        .when(section == "signature", ~signed)
        .then(NONE)
        .otherwise(section)
    )


def in_letterhead(sentences: pl.DataFrame, rules: Rules) -> pl.Series:
    """Above the first section: an institution, the specialties under it or under the title, and a run of doctors."""
    opens_note, line, doctor = pl.col("opens_note"), pl.col("line"), pl.col("doctor")
    begins = ~heading.is_in(["title", "other", "letterhead"])
    has_begun = pl.when(begins).then(True).when(opens_note).then(False).forward_fill()
    goes_on = ~opens_note.shift(-1, fill_value=True)
    lines = sentences["opens_line"].cum_sum()
    tops = sentences.with_columns(line=lines, under_title=(heading == "title").shift() & ~opens_note)
    tops = tops.filter(pl.col("start") < TOP, ~has_begun, "opens_line", goes_on)
    word, institution = r"[^\s:.]+", rules.words("institutions")
    pattern = rf"^(?:(?:\S+ )?{institution}\b(?:[ ,]+{word}){{0,8}}|(?:{word} ){{0,4}}{institution}\b(?:[,|]| -)[^:.]*"
    pattern += rf"|(?:{word} ){{0,4}}{institution})\s*$"
    tops = tops.with_columns(
        names_one=pl.col("ends_line") & text.str.contains(for_folded_text(pattern)), doctor=text.str.contains(DOCTOR)
    )
    follows = (line.diff() == 1) & ~opens_note
    under_one = pl.col("under_title") | (follows & pl.col("names_one").shift())
    named = tops.filter(pl.col("names_one") | (under_one & pl.col("ends_line") & text.str.contains(SPECIALTIES)))
    in_a_run = doctor & follows & doctor.shift()
    doctors = tops.filter(in_a_run | in_a_run.shift(-1))
    return is_among(lines, pl.concat([named["line"], doctors["line"]]))
