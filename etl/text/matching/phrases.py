"""Finding thousands of phrases at once: words become numbers, and all of them walk a trie together."""

import re
import string
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import chain

import polars as pl

from etl.text.folding import AT_LEAST, AT_MOST, BOXES, fold_rule, for_folded_text

Words = tuple[str, ...]
Branches = dict[str, "Branches"]

EDGE = "¶"  # Stands between sentences, so that a phrase can ask for the start or the end of one.
BLANKS = "-\n\r\t\x0b\x0c\"'"
MARKS = "".join(mark for mark in string.punctuation if mark not in BLANKS) + AT_LEAST + AT_MOST + BOXES
SPACED = dict.fromkeys(BLANKS, " ") | {mark: f" {mark} " for mark in MARKS}
FULL_STOP = MARKS.index(".") + 1  # Its code.
SPACING = [SPACED.get(chr(code), chr(code)) for code in range(128)]  # A list translates faster than a dict.

CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
SENTENCES_AT_ONCE = 50_000  # Their words fit the memory that the allocator keeps at hand.
OPENING_WORDS, OPENING_LETTERS = 3, 13  # More would outgrow the cache of the search, and slow it down.
ANYTHING = "*"  # Ends an opening that was cut short.
MOST_WORDINGS = 5000
SENTENCE_GAP = 2**22  # Between the positions of two sentences' first words: more than any sentence has.


@cache
def expand(phrase: str) -> list[Words]:
    """Every wording of a phrase such as `atrial (fibrillation|flutter)(s|)`."""
    wordings: dict[Words, None] = {}
    open_choices, seen = [fold_rule(phrase).lower()], set()
    while open_choices:
        if (wording := open_choices.pop()) in seen:
            continue
        seen.add(wording)
        if "|" not in wording:
            wordings[tuple(wording.translate(SPACING).split())] = None
        elif choice := CHOICE.search(wording):
            head, tail = wording[: choice.start()], wording[choice.end() :]
            open_choices += [head + option + tail for option in choice[1].split("|")]
        else:
            raise ValueError(f"{phrase!r} has a | outside brackets. Write choices as (one|other)")
        if len(wordings) > MOST_WORDINGS or len(seen) > 4 * MOST_WORDINGS:
            raise ValueError(f"{phrase!r} has over {MOST_WORDINGS} wordings. Split it")
    if () in wordings:
        raise ValueError(f"{phrase!r} can be empty. Give it a word")
    return list(wordings)


def openings_pattern(phrases: Iterable[Words], spellings: Mapping[str, str]) -> str:
    """A pattern for the first words of any phrase. Shared beginnings are written once, to keep its automaton small."""
    root: Branches = {}
    for opening in {tuple(filter(str.isalnum, words))[:OPENING_WORDS] for words in phrases}:
        path = [step for word in opening for step in (" ", *((word,) if word in spellings else word))][1:]
        node = root
        for step in [*path, ""] if len(path) <= OPENING_LETTERS else [*path[:OPENING_LETTERS], ANYTHING]:
            node = node.setdefault(step, {})

    def pattern(node: Branches) -> str:
        if ANYTHING in node:
            return ""
        if "" in node:  # A longer opening adds nothing to one that ends here.
            node = {step: rest for step, rest in node.items() if step != " "}
        branches = [steps.get(step, step) + (pattern(rest) if rest else "") for step, rest in sorted(node.items())]
        return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"

    steps = {word: f"(?:{word}|{for_folded_text(spelling)})" for word, spelling in spellings.items()}
    steps |= {" ": "[[:^alnum:]&&[:ascii:]]+", "": r"(?-u:\b)"}
    return r"(?-u:\b)" + pattern(root) if root else "$^x"


@dataclass(frozen=True)
class Trie:
    vocabulary: pl.Enum  # EDGE, then the marks, then the words.
    spellings: Mapping[str, str]  # A word of the vocabulary, and a pattern for other ways to write it.
    openings: pl.Series  # For each word, the node that it leads to from the root.
    steps: list[pl.DataFrame]  # For each further depth: `edge` (node and word), and the `node` that it leads to.
    nodes: dict[Words, int]  # Where each phrase ends.
    is_end: pl.Series  # For each node.


def build_trie(phrases: Iterable[Words], spellings: Mapping[str, str]) -> Trie:
    phrases = list(dict.fromkeys(phrases))
    vocabulary = dict.fromkeys(chain([EDGE], MARKS, spellings, *phrases))
    codes = {word: code for code, word in enumerate(vocabulary)}
    levels: list[dict[int, int]] = [{} for _ in range(max(map(len, phrases)))]
    nodes, count, width = {}, 0, len(codes)
    for words in phrases:
        node = 0
        for level, word in zip(levels, words, strict=False):
            node = level.setdefault(node * width + codes[word], count + 1)
            count += node > count
        nodes[words] = node
    openings = pl.Series([levels[0].get(code) for code in codes.values()], dtype=pl.UInt32)
    schema = {"edge": pl.Int64, "node": pl.UInt32}
    steps = [pl.DataFrame({"edge": list(level), "node": list(level.values())}, schema) for level in levels[1:]]
    is_end = pl.repeat(False, count + 1, eager=True).scatter(list(nodes.values()), True)
    return Trie(pl.Enum(list(codes)), spellings, openings, steps, nodes, is_end)


def split_words(texts: pl.Series, trie: Trie) -> pl.DataFrame:
    """One row a word, mark or EDGE: its `code` in the vocabulary, its `length`, and its `end` in the joined texts."""
    words = (f"{EDGE} " + texts).str.replace_many(SPACED).str.split(" ").explode().alias("word").to_frame()
    word, code, length = pl.col("word"), pl.col("code"), pl.col("length")
    words = words.with_columns(
        length=word.str.len_bytes().cast(pl.Int32),
        code=word.cast(trie.vocabulary, strict=False).to_physical().cast(pl.UInt32),
    )
    words = words.with_columns(is_mark=code.is_between(1, len(MARKS)).fill_null(False).cast(pl.Int32))
    is_mark = pl.col("is_mark")  # Spacing gave each two extra blanks.
    words = words.select("length", code=respell(words, trie), end=(length + 1 - 2 * is_mark).cum_sum() + is_mark)
    last_edge = pl.DataFrame([(0, 0, 0)], words.schema, orient="row")
    in_a_row_of_dots = ((code == FULL_STOP) & (length.shift() == 0) & (code.shift(2) == FULL_STOP)).fill_null(False)
    return words.filter((length > 0) & ~in_a_row_of_dots).extend(last_edge)


def respell(words: pl.DataFrame, trie: Trie) -> pl.Series:
    """The codes, with that of the usual word for each other spelling."""
    patterns = {word: f"^{for_folded_text(pattern)}$" for word, pattern in trie.spellings.items()}
    word = pl.col("word")
    unknown = words.select("word").with_row_index("row").filter(words["code"].is_null() & (words["length"] > 2))
    found = unknown.filter(word.str.contains(f"^(?:{for_folded_text('|'.join(trie.spellings.values()))})$"))
    usual = pl.coalesce(pl.when(word.str.contains(pattern)).then(pl.lit(name)) for name, pattern in patterns.items())
    codes = found.select(word.unique()).with_columns(code=usual.cast(trie.vocabulary).to_physical())
    return words["code"].clone().scatter(found["row"], found["word"].replace_strict(codes["word"], codes["code"]))


def match_phrases(sentences: pl.DataFrame, trie: Trie) -> pl.DataFrame:
    """Every phrase, as its `node`, in the order of the text and longest first. `first` and `last` count words."""
    slices = list(sentences.iter_slices(SENTENCES_AT_ONCE)) or [sentences]
    return pl.concat((walk(some, trie) for some in slices), rechunk=True)


def walk(sentences: pl.DataFrame, trie: Trie) -> pl.DataFrame:
    words = split_words(sentences["text"], trie)
    codes = words["code"]
    walking = trie.openings.gather(codes).alias("node").to_frame().with_row_index("first").drop_nulls()
    is_end = pl.lit(trie.is_end).gather("node")
    found = [walking.filter(is_end).with_columns(last="first")]
    for depth, step in enumerate(trie.steps, 1):
        last = pl.col("first") + depth
        edge = pl.col("node").cast(pl.Int64) * trie.openings.len() + pl.lit(codes).gather(last, null_on_oob=True)
        walking = walking.select("first", edge=edge).drop_nulls().join(step, on="edge").drop("edge")
        if walking.is_empty():
            break
        found.append(walking.filter(is_end).with_columns(last=last))
    return place(pl.concat(found), words, sentences)


def place(matches: pl.DataFrame, words: pl.DataFrame, sentences: pl.DataFrame) -> pl.DataFrame:
    """Adds offsets in the note. The edge of a sentence is no part of the phrase that asks for it."""
    is_edge = words["code"].eq_missing(0)
    first, last = pl.col("first"), pl.col("last")
    edge_count = is_edge.cast(pl.UInt32)
    matches = matches.with_columns(
        first=first + edge_count[matches["first"]],
        last=last - edge_count[matches["last"]],
        words=last - first,
    ).sort(first.cast(pl.Int64) * 2**16 - (last - first) * 4 - pl.col("words"))
    edges = is_edge.arg_true()
    sentences = sentences.select(
        "sentence",
        shift=pl.col("start") - words["end"].gather(edges.head(-1)) - 1,
        gap=(pl.col("sentence") + 2 * pl.col("note")).cast(pl.Int64) * SENTENCE_GAP - edges.head(-1),
    )
    matches = matches.hstack(sentences[edge_count.cum_sum()[matches["first"]] - 1])
    ends, shift, gap = pl.lit(words["end"]), pl.col("shift"), pl.col("gap")
    return matches.select(
        "node",
        "sentence",
        first=first + gap,
        last=last + gap,
        start=ends.gather(first) - pl.lit(words["length"]).gather(first) + shift,
        end=ends.gather(last) + shift,
    )
