"""Finding thousands of phrases at once: words become numbers, and all of them walk a trie together."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import chain, pairwise

import numpy as np
import polars as pl

from etl.text.folding import cache_sized, fold_rule
from etl.text.matching.lookup import Lookup
from etl.text.matching.words import BLANKS, EDGE, EDGE_CODE, MARKS, Coder, Vocabulary, split_words

Words = tuple[str, ...]

SPACED = dict.fromkeys(BLANKS, " ") | {mark: f" {mark} " for mark in MARKS}
SPACING = [SPACED.get(chr(code), chr(code)) for code in range(128)]  # A list translates faster than a dict.
CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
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


@dataclass(frozen=True)
class Trie:
    vocabulary: Vocabulary
    spellings: Mapping[str, str]  # A word, and a pattern for other ways to write it.
    nodes: dict[Words, int]  # Where each phrase ends.
    openings: np.ndarray  # For each word, the node that it leads to from the root; else 0.
    steps: Lookup  # From a node and a word in one number, to the next node.
    is_end: np.ndarray  # This and the next two hold for each node.
    is_term: np.ndarray
    looks_back: np.ndarray  # Such a cue can speak of the sentence before.


def build_trie(
    phrases: Iterable[Words], spellings: Mapping[str, str], terms: Iterable[Words], looking_back: Iterable[Words]
) -> Trie:
    phrases = list(dict.fromkeys(phrases))
    codes = {word: code for code, word in enumerate(dict.fromkeys(chain([EDGE], spellings, *phrases)), EDGE_CODE)}
    nodes, leads_to, width = {}, dict[int, int](), len(codes) + 1
    for words in phrases:
        node = 0
        for word in words:
            node = leads_to.setdefault(node * width + codes[word], len(leads_to) + 1)
        nodes[words] = node

    def flags(places: Iterable[int]) -> np.ndarray:
        return np.bincount(np.fromiter(places, np.int64), minlength=len(leads_to) + 1) > 0

    return Trie(
        Vocabulary(codes, spellings),
        spellings,
        nodes,
        openings=np.array([leads_to.get(code, 0) for code in range(width)], np.int32),
        steps=Lookup(leads_to),
        is_end=flags(nodes.values()),
        is_term=flags([nodes[words] for words in terms]),
        looks_back=flags([nodes[words] for words in looking_back]),
    )


def match_phrases(sentences: pl.DataFrame, trie: Trie) -> pl.DataFrame:
    """The phrases in each sentence that holds a term, or that may speak of one just before.

    Each is its `node`, in the order of the text and longest first. `first` and `last` count words.
    """
    notes = sentences["note"].to_numpy()
    breaks = np.unique(notes.searchsorted(notes[cache_sized(sentences["text"].str.len_bytes())[1:-1]]))  # Whole notes.
    bounds = pairwise([0, *breaks.tolist(), sentences.height])
    with trie.vocabulary.coder() as coder:
        found = [match_some(sentences[start:end], trie, coder) for start, end in bounds]
    return pl.concat(found, rechunk=True)


def match_some(sentences: pl.DataFrame, trie: Trie, coder: Coder) -> pl.DataFrame:
    tokens = split_words(sentences["text"])
    codes = coder.code(tokens)
    node, first, last = walk(codes, trie)
    # The edge of a sentence is no part of the phrase that asks for it.
    is_edge, words = codes == EDGE_CODE, last - first
    edges = np.flatnonzero(is_edge)
    first, last = first + is_edge.take(first), last - is_edge.take(last)
    row = np.repeat(np.arange(edges.size), np.diff(edges, append=codes.size)).take(first)

    def holds(kind: np.ndarray) -> np.ndarray:
        return np.bincount(row.compress(kind.take(node)), minlength=edges.size) > 0

    has_term = holds(trie.is_term)
    kept = np.flatnonzero((has_term | (np.roll(has_term, 1) & holds(trie.looks_back))).take(row))
    kept = kept.take(np.argsort((first * 2**16 - (last - first) * 4 - words).take(kept), kind="stable"))
    node, first, last, row = (each.take(kept) for each in (node, first, last, row))
    sentence, note, start = (sentences[name].to_numpy().astype(np.int64) for name in ("sentence", "note", "start"))
    shift = (start - tokens.ends.take(edges[:-1])).take(row)
    gap = ((sentence + 2 * note) * SENTENCE_GAP - edges[:-1]).take(row)
    return pl.DataFrame(
        {
            "node": node.astype(np.uint32),
            "sentence": sentence.take(row).astype(np.uint32),
            "first": first + gap,
            "last": last + gap,
            "start": (tokens.starts.take(first) + shift).astype(np.int32),
            "end": (tokens.ends.take(last) + shift).astype(np.int32),
        }
    )


def walk(codes: np.ndarray, trie: Trie) -> list[np.ndarray]:
    """The node of every phrase, and the places of its first and last word."""
    opened = trie.openings.take(codes)
    last = np.flatnonzero(opened != 0)
    node, found = opened.take(last).astype(np.int64), list[tuple[np.ndarray, ...]]()
    codes = np.append(codes, 0)  # An unknown word ends every walk.
    while node.size or not found:
        ends = np.flatnonzero(trie.is_end.take(node))
        found.append((node.take(ends), last.take(ends) - len(found), last.take(ends)))
        going_on, node = trie.steps.find(node * trie.openings.size + codes[1:].take(last))
        last = last.take(going_on) + 1
    return [np.concatenate(each) for each in zip(*found, strict=True)]
