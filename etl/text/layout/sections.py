"""How far a heading reaches."""

import polars as pl

from etl.text.folding import for_folded_text
from etl.text.frames import only_where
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

heading, alone, section = pl.col("heading"), pl.col("only_heading"), pl.col("section")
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
    text, start, opens_note = pl.col("text"), pl.col("start"), pl.col("opens_note")
    has_begun = (
        pl.when(~heading.is_in(["title", "other", "letterhead"])).then(True).when(opens_note).then(False).forward_fill()
    )
    goes_on = ~opens_note.shift(-1, fill_value=True)
    top_line = pl.all_horizontal(start < TOP, ~has_begun, "opens_line", "ends_line", goes_on)
    word, institution = r"[^\s:.]+", rules.words("institutions")
    names_one = (
        rf"^(?:(?:\S+ )?{institution}\b(?:[ ,]+{word}){{0,8}}|(?:{word} ){{0,4}}{institution}\b(?:[,|]| -)[^:.]*"
    )
    names_one += rf"|(?:{word} ){{0,4}}{institution})\s*$"
    sentences = only_where(
        sentences,
        top_line,
        names_one=text.str.contains(for_folded_text(names_one)),
        list=text.str.contains(SPECIALTIES),
    ).pipe(only_where, section == "signature", postscript=text.str.contains(POSTSCRIPT))
    opens_top = pl.all_horizontal(start < TOP, ~has_begun, "opens_line")
    sentences = only_where(sentences, opens_top, doctor=text.str.contains(DOCTOR))
    sentences = sentences.with_columns(doctor=pl.when("opens_line").then(pl.col("doctor").fill_null(False) & goes_on))
    letterhead = pl.col("names_one") | ((pl.col("names_one") | (heading == "title")).shift() & pl.col("list"))
    doctor = pl.col("doctor")
    one_of_several = doctor & (doctor.shift().forward_fill() | doctor.shift(-1).backward_fill())
    letterhead |= pl.when("opens_line").then(one_of_several.fill_null(False)).forward_fill()
    postscript = pl.col("postscript")
    too_far = start - pl.when(heading == "signature").then(start).forward_fill() > LONGEST_SIGNATURE
    signed = pl.when(heading == "signature").then(True).when(postscript | too_far).then(False).forward_fill()
    return sentences.with_columns(
        section=pl.when(letterhead)
        .then(pl.lit("letterhead", SECTION))
        .when(section == "signature", ~signed)
        .then(NONE)
        .otherwise(section)
    )
