"""The sentences that are or open with a heading: of a section, or of a group in a list of drugs."""

import polars as pl

from etl.text.folding import cut
from etl.text.frames import changed_where, only_where
from etl.text.joined import Joined, first_in
from etl.text.layout.labels import SECTION, read_labels
from etl.text.layout.lines import DRUG_LINE, GAP
from etl.text.rules import Rules

LONGEST_HEADING = 80
LABEL_WITHOUT_COLON = rf"^(?:[a-z]+/|[^\t|]{{1,40}}{GAP})"
FIRST_CELL = rf"^[| ]*[^:\t|]*?(?::|{GAP}|$)"
DRUG_LISTS = ("discharge_drugs", "home_drugs", "drugs")
NOT_AFTER_A_LIST = ("course", "complaint", "history", "home_drugs", "exam", "tests", "conclusion", "plan")
QUALIFIED = ("course", "conclusion", "plan", "tests", "instructions")  # Any words may follow theirs: `Beloop per dag`.
LONGEST_LIST = 800
PAGE_NUMBER = r"(?:page|pagina|pag\.?|blad) [0-9]+ ?(?:/|of|van|de|sur) ?[0-9]"
COPIES = r"^c\.?c\.? ?:"
PAGE_HEADER = 5  # Lines.
SHORTEST_STORY = 350  # Characters of a letter before its closing list of drugs.

heading, alone, colon, row = pl.col("heading"), pl.col("alone"), pl.col("colon"), pl.col("row")


def find_headings(sentences: pl.DataFrame, cased: pl.Series, joined: Joined, rules: Rules) -> pl.DataFrame:
    """The `row` of each, whether it stands `alone`, and its section (`heading`), `group` or `moment`."""
    labels = labelled(sentences, cased, joined, rules)
    plain, opens_paragraph = pl.col("plain"), pl.col("opens_paragraph")
    leads_in = colon & alone & pl.col("of_drugs")  # `He goes home on these medications:`
    labels = with_lists_beneath(labels, cased)
    leads_in |= pl.col("heads_a_list")
    understood = plain & (pl.col("composed") | leads_in) & ~pl.col("closed") & (colon | ~pl.col("is_item"))
    labels = labels.with_columns(
        group=pl.when(understood, pl.col("known").is_null() | (pl.col("known") == "drugs")).then("group"),
        drug_list=pl.when(
            understood, pl.col("composed") | pl.col("heads_a_list") | (pl.col("drug_list") != "drugs")
        ).then("drug_list"),
    )
    set_apart = colon | opens_paragraph | pl.col("shouted")
    looks_like_one = pl.when("shouted").then(colon | opens_paragraph).otherwise(colon & alone & opens_paragraph)
    # A capital line without a colon, right under a heading, is that section's content.
    unknown = (
        pl.col("opens_line")
        & plain
        & ~pl.col("is_item")
        & looks_like_one
        & (row.diff().ne_missing(1) | pl.col("opens_note") | colon)
    )
    named = pl.coalesce(
        pl.when(plain).then("known"),
        "drug_list",
        pl.when(plain & set_apart & ~pl.col("closed") & ~pl.col("cell")).then("first_part"),
        "slashed",
        pl.when(
            plain,
            alone | (colon & pl.col("shouted")),
            set_apart,
            ~pl.col("closed"),
            pl.col("first_word").is_in(QUALIFIED),
        ).then("first_word"),
        pl.when(unknown & ~pl.col("cell")).then(pl.lit("other", SECTION)),
    )
    copies = pl.col("text").str.contains(COPIES) & (pl.col("start") > SHORTEST_STORY)  # At the top, a chief complaint.
    named = pl.when(copies).then(pl.lit("signature", SECTION)).otherwise(named)
    labels = labels.with_columns(heading=pl.when(pl.col("group").is_null()).then(named))
    # In a numbered list, `2. Holter` is an item, and `2. Medication on admission` a heading.
    is_item = (
        pl.col("in_a_list") & ~colon & ~heading.is_in(["home_drugs", "discharge_drugs", "history", "course", "family"])
    )
    silences = heading.is_in(["denied", "differential"]) & (~alone | pl.col("closed"))
    silences |= (heading == "letterhead") & (alone | pl.col("known").is_null())
    labels = labels.with_columns(
        heading=pl.when(
            ~(silences | is_item | (heading.is_in(["title", "other"]) & pl.lit(in_page_header(labels)))).fill_null(
                False
            )
        ).then(heading),
        moment=pl.when(
            alone,
            plain,
            heading.is_in(["exam", "tests"]) | (pl.col("composed") & ~pl.col("of_drugs") & heading.ne_missing("title")),
        ).then("moment"),
    )
    labels = labels.filter(pl.any_horizontal(pl.col("heading", "group", "moment").is_not_null()))
    length = pl.lit(cased.str.len_bytes()).gather("note")
    return (
        labels.with_columns(
            near_end=(pl.col("start") > SHORTEST_STORY) & (pl.col("start") > 0.6 * length),
            before_story=length - pl.col("start") > pl.max_horizontal(LONGEST_LIST, "start"),
        )
        .pipe(place_drug_lists)
        .pipe(drop_subheadings, cased)
        .with_columns(alone & (heading.is_not_null() | pl.col("group").is_not_null()))
        .select("row", "note", "alone", "heading", "group", "moment", "of_drugs", "cell", "mixed")
    )


def labelled(sentences: pl.DataFrame, cased: pl.Series, joined: Joined, rules: Rules) -> pl.DataFrame:
    """The short lines, and the sentences with a label before a colon or in a first cell."""
    text, start, name, opens_line = pl.col("text"), pl.col("start"), pl.col("name"), pl.col("opens_line")
    colon_at, has_gap, has_slash = pl.col("colon_at"), pl.col("has_gap"), pl.col("has_slash")
    length = pl.col("end") - start
    after_number = opens_line.shift() & (start - start.shift() <= len("10.  ")) & ~opens_line
    short = (opens_line | after_number) & pl.col("ends_line") & (length <= LONGEST_HEADING)
    found = (
        with_marks(sentences, joined)
        .with_row_index("row")
        .with_columns(
            has_label=(short | (colon_at <= LONGEST_HEADING)).fill_null(False),
            in_a_list=after_number & ~pl.col("opens_paragraph").shift(),
        )
    )
    may_have = ~pl.col("has_label") & (opens_line | colon_at.is_not_null()) & (has_gap | has_slash)
    found = changed_where(found, may_have, has_label=text.str.contains(LABEL_WITHOUT_COLON)).filter("has_label")
    name_length = pl.min_horizontal(length, colon_at + 1, LONGEST_HEADING + 1)
    found = found.with_columns(name=cut(cased, start, start + name_length))
    found = changed_where(found, has_gap, name=name.str.extract(FIRST_CELL, 0))
    named = name.str.len_bytes()
    found = only_where(found, named < length, goes_on=text.str.slice(named).str.contains("[a-z0-9_]"))
    found = only_where(found, has_slash, by_slash=text.str.contains("^[a-z]+/ "))
    goes_on, by_slash = pl.col("goes_on").fill_null(False), pl.col("by_slash").fill_null(False)
    found = found.with_columns(colon=(colon_at < named).fill_null(False), alone=~goes_on & ~by_slash)
    found = found.with_columns(cell=~colon & goes_on & ~by_slash).filter(~pl.col("cell") | opens_line)
    return found.hstack(read_labels(found["name"], rules))


def with_marks(sentences: pl.DataFrame, joined: Joined) -> pl.DataFrame:
    """Where each sentence's first colon is, and whether it holds a slash or what may be a GAP."""
    blank = joined.is_any(" ")
    gap = joined.is_any("\t|") | (blank & blank.shift(-1, fill_value=False) & blank.shift(-2, fill_value=False))
    return sentences.with_columns(
        colon_at=first_in(sentences, joined.is_any(":")),
        has_slash=first_in(sentences, joined.is_any("/")).is_not_null(),
        has_gap=first_in(sentences, gap).is_not_null(),
    )


def with_lists_beneath(labels: pl.DataFrame, cased: pl.Series) -> pl.DataFrame:
    """Above a drug's line, a few words that speak of drugs are a heading, whatever the other words are."""
    next_line = cut(cased, pl.col("end"), pl.col("end") + LONGEST_HEADING)
    heads = ~pl.col("text").str.contains("(?:[^ ]+ ){8}") & next_line.str.contains(DRUG_LINE)
    labels = only_where(labels, alone & pl.col("of_drugs") & ~pl.col("composed"), heads_a_list=heads)
    return labels.with_columns(pl.col("heads_a_list").fill_null(False))


def in_page_header(labels: pl.DataFrame) -> pl.Series:
    """Each page may repeat the letter's title in the middle of a section."""
    place, page = row.cast(pl.Int64) + pl.col("note").cast(pl.Int64) * PAGE_HEADER, pl.col("page")
    pages = labels.select(place, page=pl.when(pl.col("text").str.contains(PAGE_NUMBER)).then(place))
    near = ((each - row).abs() <= PAGE_HEADER for each in (page.forward_fill(), page.backward_fill()))
    return pages.select(pl.any_horizontal(near).fill_null(False)).to_series()


def place_drug_lists(headings: pl.DataFrame) -> pl.DataFrame:
    """A plain `Medication` holds the discharge drugs when it follows the conclusion, ends the letter, or has groups."""

    def last(*sections: str) -> pl.Expr:
        return pl.when(heading.is_in(sections)).then(row.cast(pl.Int64)).otherwise(-1).max().over("note")

    closes = heading.is_in(["conclusion", "course"]).fill_null(False).cum_max().over("note")
    closes &= row > last("course", "complaint", "history", "home_drugs", "exam", "tests")
    closes &= ~pl.col("before_story")  # A clinic letter opens with its diagnoses and the drugs so far.
    closes |= pl.col("near_end") & (row > last(*NOT_AFTER_A_LIST))
    closes |= (pl.col("group").is_not_null() & (pl.col("note").diff() == 0)).shift(-1)
    closes &= last("discharge_drugs") < 0
    discharge = pl.lit("discharge_drugs", SECTION)
    return headings.with_columns(heading=pl.when((heading == "drugs") & closes).then(discharge).otherwise(heading))


def drop_subheadings(headings: pl.DataFrame, cased: pl.Series) -> pl.DataFrame:
    """A table's header row opens no section, nor does `As needed:` in a list of drugs, or anything in a leaflet."""
    same_note = pl.col("note") == pl.col("note").shift()
    beneath = (
        same_note & (row.diff() == 1) & alone.shift() & ~heading.shift().is_in(["other", "title"]).fill_null(False)
    )
    major = pl.when(~heading.is_in(["other", "drugs"]), (heading != "title") | pl.col("opens_paragraph")).then(heading)
    around = pl.when(same_note).then(major.shift().forward_fill().over("note"))
    headings = headings.with_columns(around=around, beneath=beneath)
    in_list = pl.col("around").is_in(DRUG_LISTS)
    next_line = cut(cased, pl.when(in_list, heading == "other").then("end"), pl.col("end") + LONGEST_HEADING)
    subheading = pl.any_horizontal(
        pl.col("beneath") & (pl.col("cell") | ((heading == "drugs") & in_list)),
        (heading == "drugs") & (pl.col("around") == "discharge_drugs"),
        (heading == "home_drugs") & (pl.col("around") == "discharge_drugs") & (pl.col("is_item") | pl.col("beneath")),
        (heading == "other") & (pl.col("around") == "leaflet"),
        heading.is_in(["other", "title"]) & (pl.col("around") == "signature") & ~pl.col("opens_paragraph"),
        alone & next_line.str.contains(DRUG_LINE),
    )
    return headings.with_columns(heading=pl.when(~subheading.fill_null(False)).then(heading))
