"""What the words of a heading mean. One that is not listed may be composed: `Medicines stopped on this admission`."""

from typing import get_args

import polars as pl

from etl.text.folding import for_folded_text
from etl.text.frames import only_where
from etl.text.joined import kinds_of
from etl.text.names import Group, Section, WordList
from etl.text.rules import Rules

SECTION = pl.Enum(["", *get_args(Section)])
GROUP = pl.Enum(get_args(Group))
MOMENT = pl.Enum(["past", "arrival", "leaving"])

LABEL = for_folded_text(r"^[\s#*=>\[|_\x22-]*(?:(?:\d{1,2}[).]|[ivx]{1,4}\.)\s*)?([a-z][a-z\s,/&'().-]*)")
DATED = for_folded_text(r" (?:(?:d\.?d\.?|[a-z]{2,3}) )?\d\d?[/.-]\d\d?[/.-]\d\d+")  # `Medication on 12/03/2024:`
BEFORE_A_SLASH = r"^([a-z]+)/"  # As in `VG/ hypertensie`.
GROUP_WORDS: dict[Group, WordList] = {
    "continued": "heading_continued",
    "changed": "heading_changed",
    "new": "heading_new",
    "paused": "heading_paused",
    "stopped": "heading_stopped",
}
PLACES: dict[Section, WordList] = {
    "discharge_drugs": "heading_leaving",
    "home_drugs": "heading_arrival",
    "course": "heading_stay",
}


def words_of(name: pl.Expr) -> pl.Expr:
    """Parted by single blanks. Those that already are need no replacing, which is slow."""
    return name.str.to_lowercase().str.replace_all(r"[^a-z]{2,}|[^a-z ]", " ").str.strip_chars()


def composed(rules: Rules) -> str:
    lists: list[WordList] = [
        "heading_drugs",
        "heading_others",
        "heading_fillers",
        *GROUP_WORDS.values(),
        *PLACES.values(),
    ]
    word = rules.words(*lists)
    return rf"{word}(?: {word})*"


def is_composed(words: pl.Expr, rules: Rules) -> pl.Expr:
    return words.str.contains(f"^{composed(rules)}$")


def read_labels(names: pl.Series, rules: Rules) -> pl.DataFrame:
    """For each name: the section that it is `known` for, and what its words say when it is not listed."""
    name, label, words = pl.col("name"), pl.col("label"), pl.col("words")

    def has(among: WordList, text: pl.Expr = words) -> pl.Expr:
        return text.str.contains(for_folded_text(rf"\b{rules.words(among)}\b")).fill_null(False)

    def listed(text: pl.Expr) -> pl.Expr:
        return text.replace_strict(rules.headings, default=None, return_dtype=SECTION)

    distinct, kinds = kinds_of(names)
    labels = distinct.to_frame("name").with_columns(undated=name.str.replace(DATED, ""))
    labels = labels.with_columns(label=pl.col("undated").str.to_lowercase().str.extract(LABEL))
    labels = labels.with_columns(words=words_of(label), plain=~pl.col("undated").str.contains(r"[a-zA-Z][^(]*[0-9]"))
    # `Not changed`, `do not stop` and `do not resume` hold the word of another group.
    either = rf"\b(?:{rules.words('heading_continued')}|({rules.words('heading_stopped')}))\b"
    rest = words.str.replace_all(for_folded_text(either), "$1")
    timeless = rest.str.replace_all(for_folded_text(rf"\b{rules.words('heading_arrival')}\b"), "")  # `At start of`
    said: dict[str, pl.Expr] = {
        group: rest != words if group == "continued" else has(among, timeless) for group, among in GROUP_WORDS.items()
    }
    labels = labels.with_columns(of_drugs=has("heading_drugs"), composed=is_composed(words, rules), known=listed(words))
    # A remark in brackets says nothing of the list: `His drugs (changes in capitals):`.
    labels = only_where(labels, pl.col("of_drugs") & ~pl.col("composed"), own=words_of(label.str.replace(r"\(.*", "")))
    labels = labels.with_columns(words=pl.coalesce("own", words))
    places: dict[str, pl.Expr] = {section: has(among) for section, among in PLACES.items()}
    telling = pl.col("of_drugs") | pl.col("composed") | pl.col("known").is_not_null()
    labels = only_where(labels, telling, **said, **places, of_others=has("heading_others"))
    labels = labels.with_columns(pl.col(*said, *places).fill_null(False))
    openings = list({heading.partition(" ")[0] for heading in rules.headings})
    labels = only_where(
        labels,
        words.str.split_exact(" ", 1).struct[0].is_in(openings),
        first_part=listed(words_of(label.str.replace(rf"(?s)(?:[,/(&]| - | {rules.conjunctions} ).*", ""))),
        first_word=listed(words.str.extract(r"^([a-z]{6,})(?: [a-z]+){1,4}$")),
        slashed=listed(label.str.extract(BEFORE_A_SLASH)),
    )
    mixed = pl.any_horizontal("stopped", "paused") & pl.any_horizontal("new", "changed", "continued")
    order: list[Group] = ["stopped", "paused", "changed", "new", "continued"]
    group = pl.coalesce(pl.when(each).then(pl.lit(each, GROUP)) for each in order)
    place = (pl.when(section).then(pl.lit(section, SECTION)) for section in PLACES)
    moment = pl.when("discharge_drugs").then(pl.lit("leaving")).when("home_drugs").then(pl.lit("arrival"))
    return labels.select(
        *("plain", "of_drugs", "composed", "known", "first_part", "first_word", "slashed"),
        drug_list=pl.when("of_drugs", ~pl.col("of_others")).then(pl.coalesce(*place, pl.lit("drugs", SECTION))),
        group=pl.when(mixed).then(pl.lit("changed", GROUP)).otherwise(group),
        mixed=mixed,
        moment=moment.cast(MOMENT),
        closed=name.str.contains(for_folded_text(r"\.\s*$")),
        shouted=name.str.contains(r"^[^a-z]*[A-Z]{5}[^a-z]*$"),
        is_item=name.str.contains(r"^ *(?:-|[*#](?:[^*#]|$))"),
    )[kinds]
