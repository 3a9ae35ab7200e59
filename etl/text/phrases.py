"""Finding thousands of phrases at once: words become numbers, and all of them walk a trie together."""

import re
import string
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

import polars as pl

from etl.text.folding import fold_rule, for_folded_text

Words = tuple[str, ...]

EDGE = "¶"  # Stands between sentences, so that a phrase can ask for the start or the end of one.
BLANKS = "-\n\r\t\x0b\x0c\"'"
MARKS = "".join(mark for mark in string.punctuation if mark not in BLANKS) + "\x0e\x0f"
SPACED = dict.fromkeys(BLANKS, " ") | {mark: f" {mark} " for mark in MARKS}
SPACING = str.maketrans(SPACED)

CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
MOST_WORDINGS = 5000
SENTENCE_GAP = 1000  # Added to word positions at each sentence, which puts other sentences out of any cue's reach.


@cache
def expand(phrase: str) -> list[Words]:
    """Every wording of a phrase such as `atrial (fibrillation|flutter)(s|)`."""
    wordings, open_choices = {}, [fold_rule(phrase).lower()]
    while open_choices:
        wording = open_choices.pop()
        if choice := CHOICE.search(wording):
            head, tail = wording[: choice.start()], wording[choice.end() :]
            open_choices += [head + option + tail for option in choice[1].split("|")]
        elif "|" in wording:
            raise ValueError(f"{phrase!r} has a | outside brackets. Write choices as (one|other)")
        else:
            wordings[tuple(wording.translate(SPACING).split())] = None
        if len(wordings) + len(open_choices) > MOST_WORDINGS:
            raise ValueError(f"{phrase!r} has over {MOST_WORDINGS} wordings. Split it")
    if () in wordings:
        raise ValueError(f"{phrase!r} can be empty. Give it a word")
    return list(wordings)


@dataclass(frozen=True)
class Trie:
    vocabulary: pl.Series
    spellings: Mapping[str, str]  # A word of the vocabulary, and a pattern for other ways to write it.
    steps: list[pl.DataFrame]  # For each depth: `edge` (node and word), and the `node` that it leads to.
    nodes: dict[Words, int]  # Where each phrase ends.


def build_trie(phrases: Iterable[Words], spellings: Mapping[str, str]) -> Trie:
    phrases = list(dict.fromkeys(phrases))
    vocabulary = dict.fromkeys(["", EDGE, *spellings, *(word for words in phrases for word in words)])
    codes = {word: code for code, word in enumerate(vocabulary)}
    levels: list[dict[int, int]] = [{} for _ in range(max(map(len, phrases)))]
    nodes, count = {}, 0
    for words in phrases:
        node = 0
        for level, word in zip(levels, words, strict=False):
            node = level.setdefault(node * len(codes) + codes[word], count + 1)
            count = max(count, node)
        nodes[words] = node
    steps = [pl.DataFrame({"edge": list(level), "node": list(level.values())}) for level in levels]
    return Trie(pl.Series(list(codes)), spellings, steps, nodes)


def split_words(sentences: pl.DataFrame, trie: Trie) -> pl.DataFrame:
    """One row a word or mark: its `code` in the vocabulary, its `sentence`, and where it ends in that sentence."""
    spaced = (sentences["text"] + f" {EDGE}").str.replace_many(SPACED)
    words = pl.concat([pl.Series([EDGE]), spaced.str.split(" ").explode()]).alias("word").to_frame()
    word, vocabulary = pl.col("word"), pl.Enum(trie.vocabulary)
    length = word.str.len_bytes().cast(pl.Int32)
    is_mark = (length == 1) & word.is_in(list(MARKS))  # Spacing gave these two blanks that the text lacks.
    words = words.with_columns(length=length, is_mark=is_mark.cast(pl.Int32)).with_columns(
        end=(pl.col("length") + 1 - 2 * pl.col("is_mark")).cum_sum() + pl.col("is_mark")
    )
    words = words.filter(pl.col("length") > 0).with_columns(code=word.cast(vocabulary, strict=False).to_physical())
    code = respell(words, trie)
    return words.select("length", "end", code=code, sentence=(code == 1).cum_sum().cast(pl.Int32) - 1)


def respell(words: pl.DataFrame, trie: Trie) -> pl.Series:
    patterns = {word: f"^(?:{for_folded_text(pattern)})$" for word, pattern in trie.spellings.items()}
    unknown = words.select("word").with_row_index().filter(words["code"].is_null())
    odd = unknown.filter(pl.col("word").str.contains("|".join(patterns.values())))
    usual = pl.coalesce(
        pl.when(pl.col("word").str.contains(pattern)).then(trie.vocabulary.index_of(word))
        for word, pattern in patterns.items()
    )
    return words["code"].cast(pl.Int64).scatter(odd["index"], odd.select(usual).to_series())


def match_phrases(sentences: pl.DataFrame, trie: Trie) -> pl.DataFrame:
    """Every phrase, and every beginning of one, as its `node`; `first` and `last` are positions in words."""
    words = split_words(sentences, trie)
    codes = words["code"].append(pl.Series([None], dtype=pl.Int64))
    walking = pl.DataFrame({"first": codes.is_not_null().arg_true()}).with_columns(node=pl.lit(0, pl.Int64))
    ends, found = pl.Series(list(trie.nodes.values())).implode(), []
    for depth, step in enumerate(trie.steps):
        edge = pl.col("node") * trie.vocabulary.len() + pl.lit(codes).gather(pl.col("first") + depth)
        walking = walking.select("first", edge=edge).join(step, on="edge").select("first", "node")
        found.append(walking.filter(pl.col("node").is_in(ends)).with_columns(last=pl.col("first") + depth))
        if walking.is_empty():
            break
    longest_first = pl.col("first") * (len(trie.steps) + 1) - (pl.col("last") - pl.col("first"))
    return place(pl.concat(found), words, sentences).sort(longest_first)


def place(matches: pl.DataFrame, words: pl.DataFrame, sentences: pl.DataFrame) -> pl.DataFrame:
    """Offsets in the note. The edge of a sentence is no part of the phrase that asks for it."""
    is_edge = words["code"].eq_missing(1)
    first = matches["first"] + is_edge.gather(matches["first"]).cast(pl.UInt32)
    last = matches["last"] - is_edge.gather(matches["last"]).cast(pl.UInt32)
    sentence = words["sentence"].gather(first)
    shift = (sentences["start"] - words["end"].filter(is_edge).head(sentences.height) - 1).gather(sentence)
    gap = (sentence + 2 * sentences["note"].gather(sentence)).cast(pl.Int64) * SENTENCE_GAP
    return matches.select(
        "node",
        sentence=sentence,
        first=first + gap,
        last=last + gap,
        start=words["end"].gather(first) - words["length"].gather(first) + shift,
        end=words["end"].gather(last) + shift,
    )
