"""The line breaks that an export lost: before a heading in mid-sentence, and after one that has no colon."""

import string

import numpy as np
import polars as pl

from etl.text.folding import BOXES, cut, for_folded_text
from etl.text.frames import is_among
from etl.text.joined import Joined
from etl.text.layout.labels import composed, read_labels, words_of
from etl.text.layout.lines import LABELLED
from etl.text.rules import Rules, any_of

FLAT_LINE = 400  # Characters. A note whose lines are this long on average has lost its breaks.
FEWEST_BREAKS = 4
LONGEST_NAME = 60
SHORTEST_NAME = 7  # Without a mark before it or a colon after it, `Echo` or `Plan` is just a word.
CAPITALS = [f"{blank}{letter}" for blank in " \t" for letter in string.ascii_uppercase]
AFTER_A_MARK = r"(?:[;,|\t ] |\t)$"
PART_OF_A_LABEL = r"^[^A-Za-z]*(?:[A-Za-z/&'-]+ ){1,4}$"  # As in `Oncologic History:`.
ONE_LABEL = r"^(?:[A-Z]+(?: [A-Z]+){0,4}|[A-Za-z][a-z]*(?: [A-Za-z][a-z]*){0,4}):[^:]*$"
DENIES_WHAT_FOLLOWS = r": (?i-u:no|never|geen|nooit|aucune?|nunca) $"
NEED_A_COLON = ("title", "tests", "denied", "differential", "other")


def lost_breaks(pieces: pl.DataFrame, cased: pl.Series, rules: Rules) -> pl.DataFrame:
    """The `note` and `end` of each line that ran into the next."""
    pieces = pieces.with_columns(pl.col("ends_line") & (pl.col("breaks_line") | ~pl.col("after_digit")))
    lines = pieces.group_by("note").agg(length=pl.col("end").max() / (pl.col("ends_line").sum() + 1))
    flat = is_among(pieces["note"], lines.filter(pl.col("length") > FLAT_LINE)["note"])
    sentences = pieces.select("note", "start", "end", "text", flat=flat)
    labelled = sentences.filter(pieces["has_colon"])
    labelled = labelled.filter(pl.col("text").str.contains(r"[ \t][A-Z][A-Za-z /&']*:"))
    labelled = labelled.filter(pl.col("flat") | ~pl.col("text").str.contains(ONE_LABEL))
    found = [before_labels(capitals(labelled, cased), rules)]
    if flat.any():
        found += around_bare_headings(capitals(sentences.filter("flat"), cased), rules)
        found.append(at_double_blanks(sentences.filter("flat"), rules))
    return pl.concat(found)


def capitals(sentences: pl.DataFrame, cased: pl.Series) -> pl.DataFrame:
    """A row for each word with a capital: where it is `at`, and the text `before` it and `onwards`."""
    at, start = pl.col("at"), pl.col("start")
    words = sentences.with_columns(at=(" " + pl.col("text")).str.find_many(CAPITALS)).explode("at").drop_nulls("at")
    return words.with_columns(at=start + at.cast(pl.Int32)).select(
        *("note", "start", "at", "flat"),
        before=cut(cased, pl.max_horizontal(start, at - LONGEST_NAME), at),
        onwards=cut(cased, at, pl.min_horizontal("end", at + LONGEST_NAME)),
    )


def before_labels(words: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    name, before = pl.col("name"), pl.col("before")
    words = words.with_columns(name=pl.col("onwards").str.extract(r"^[A-Za-z /&']+:", 0)).drop_nulls("name")
    words = words.hstack(read_labels(words["name"], rules))
    says_something = pl.any_horizontal(pl.col("drug_list", "group", "moment").is_not_null())
    words = words.filter(pl.col("known").is_not_null() | (pl.col("composed") & says_something))
    longest = pl.struct("note", colon=pl.col("at") + name.str.len_bytes()).is_first_distinct()
    unmistakable = name.str.contains("[A-Za-z] [A-Za-z]") & pl.col("flat")
    unmistakable |= pl.col("shouted") & before.str.contains("[a-z] $")
    far_in = (name.str.len_bytes() > SHORTEST_NAME) & ~before.str.contains(PART_OF_A_LABEL)
    apart = before.str.contains(AFTER_A_MARK) | unmistakable | far_in
    return words.filter(longest).filter(apart, before.str.contains("[A-Za-z]")).select("note", end="at")


def around_bare_headings(words: pl.DataFrame, rules: Rules) -> list[pl.DataFrame]:
    """Also before an item, where a bullet or an answer is all that is left of its line break."""
    at, name, before, onwards = pl.col("at"), pl.col("name"), pl.col("before"), pl.col("onwards")
    listed = (each for each, section in rules.headings.items() if section not in NEED_A_COLON)
    headings = any_of(sorted((each for each in listed if len(each) >= SHORTEST_NAME), key=len, reverse=True))
    words = words.with_columns(lower=onwards.str.to_lowercase()).with_columns(
        listed=pl.col("lower").str.extract(rf"^{headings}(?-u:\b)", 0),
        drug_list=pl.col("lower").str.extract(for_folded_text(rf"^{composed(rules)}\b"), 0),
    )
    of_drugs = pl.col("drug_list").str.contains(for_folded_text(rf"\b{rules.words('heading_drugs')}\b"))
    longer = pl.col("drug_list").str.len_bytes() > pl.col("listed").str.len_bytes().fill_null(SHORTEST_NAME)
    unfinished = for_folded_text(rf"\b{rules.words('unfinished')}$")
    finished = ~pl.col("drug_list").str.contains(for_folded_text(rf"\b{rules.words('heading_fillers')}$"))
    named = words.filter(pl.any_horizontal(pl.col("listed", "drug_list").is_not_null()))
    named = named.with_columns(
        name=pl.when(of_drugs & longer & finished & pl.col("drug_list").str.contains(" "))
        .then("drug_list")
        .otherwise("listed")
    )
    named = named.drop_nulls("name").with_columns(end=at + name.str.len_bytes().cast(pl.Int32) + 1)
    content = onwards.str.slice(name.str.len_bytes())
    shouted = onwards.str.contains("^[A-Z]{4}") & ~content.str.contains("^ [A-Z]{4}")
    alone = content.str.contains(rf"^ +[A-Z0-9*#+\[{BOXES}-]|^  ") | (shouted & content.str.starts_with(" "))
    inside_another = (pl.col("note") == pl.col("note").shift()) & (at < pl.col("end").shift())
    named = named.filter(~inside_another.fill_null(False), alone, ~words_of(before).str.contains(unfinished))
    bullet = before.str.contains(r" [*=+] $") | (
        before.str.contains(" - $") & onwards.str.contains(r"^[A-Z][a-z]{3}.* [-=+] ")
    )
    bullet |= before.str.contains(r"[+=] [A-Z].* - $")
    answer = rf"(?i-u:{rules.words('answer_yes')}|{rules.words('answer_no')}|[+-])"
    answered = rf"(?:(?:: |   ){answer}|(?:[:=] |  |[0-9+] )[0-2]|[a-z] [01]) +$"
    bullet &= ~(before.str.ends_with(": - ") & onwards.str.contains(LABELLED))  # That minus is an answer.
    # `Holter: no AF` is one item, unless AF has an answer of its own.
    goes_on = before.str.contains(DENIES_WHAT_FOLLOWS) & onwards.str.contains(r"^[A-Z][A-Z][^:]*$")
    goes_on &= ~onwards.str.contains("  ", literal=True)
    return [
        named.select("note", end="at"),
        named.select("note", "end"),
        words.filter(before.str.contains(for_folded_text(answered)), ~goes_on).select("note", end="at"),
        words.filter(bullet).select("note", end=at - 2),
    ]


def at_double_blanks(sentences: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """A CRLF often becomes two blanks. After a full stop they are only a typist's habit, and more make a table."""
    parts = sentences.select(
        "note", "start", part=pl.col("text").str.split(r"[^\s.:,]  +", inclusive=True, literal=False)
    )
    parts = parts.with_row_index("sentence").explode("part")
    end = pl.col("start") + pl.col("part").str.len_bytes().cast(pl.Int32).cum_sum().over("sentence")
    part = pl.col("part")
    opens_item = part.shift(-1).str.contains(r"^(?:[A-Z][A-Za-z-]{2}|[-*+] |[0-9]{2}[MF]|(?:19|20)[0-9]{2} )")
    opens_item &= pl.col("note") == pl.col("note").shift(-1)
    wrapped = part.str.contains(for_folded_text(rf"\b{rules.words('unfinished')}  $"))
    breaks = parts.with_columns(end=end).filter(
        part.str.contains(r"[^\s.:,]  $"), opens_item | part.str.contains("^[A-Z]{4,}  $"), ~wrapped
    )
    return breaks.filter(pl.len().over("note") >= FEWEST_BREAKS).select("note", "end")


def lower_with_breaks(cased: Joined, breaks: np.ndarray) -> Joined:
    """The blank before each of these places becomes a line break, so offsets hold."""
    lower = cased.lowered()
    lower.codes[breaks[np.isin(lower.at(breaks - 1), list(b" \t"))] - 1] = ord("\n")
    return lower
