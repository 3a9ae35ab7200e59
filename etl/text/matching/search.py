"""Where the terms and the cues stand in a batch of sentences."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from etl.text.matching.phrases import Words
from etl.text.matching.trie import Trie
from etl.text.matching.words import EDGE_CODE, Coder, split_words

SENTENCE_GAP = 2**22  # Between the positions of two sentences' first words: more than any sentence has.
BYTES_AT_ONCE = 2_000_000  # Less pays too often for each call, and more outgrows the processor's cache.


class Matches(NamedTuple):
    """`first` and `last` are the positions of words. A sentence's edge counts as its word 0."""

    terms: pl.DataFrame  # Each `wording`, in the order of the text and longest first.
    cues: np.ndarray  # For each word, the number of the longest cue that begins there; else 0.
    sentences: pl.DataFrame  # How many `words` each has, the position of its `edge`, and whether a cue `looks_back`.

    @classmethod
    def joined(cls, parts: Sequence["Matches"]) -> "Matches":
        terms, cues, sentences = zip(*parts, strict=True)
        return cls(pl.concat(terms, rechunk=True), np.concatenate(cues), pl.concat(sentences, rechunk=True))

    def in_order(self) -> "Matches":
        of_words = self.sentences["sentence"].to_numpy().repeat(self.sentences["words"].to_numpy())
        cues = self.cues.take(np.argsort(of_words, kind="stable"))
        return Matches(self.terms.sort("first", maintain_order=True), cues, self.sentences.sort("sentence"))

    def renumbered(self, terms: int, cues: int) -> "Matches":
        """As if the rules had so many more wordings before their own."""
        later = np.where(self.cues, self.cues.astype(np.uint32) + cues, 0)
        return self._replace(terms=self.terms.with_columns(pl.col("wording") + terms), cues=later)


class Search:
    def __init__(self, terms: Collection[Words], cues: Mapping[Words, bool], spellings: Mapping[str, str]) -> None:
        """Each kind is numbered from 1. A cue comes with whether it can speak of the sentence before."""
        self.trie = trie = Trie([*terms, *cues], spellings)

        def by_kind(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return np.append(0, values[: len(terms)]), np.append(0, values[len(terms) :])

        term_nodes, cue_nodes = by_kind(trie.nodes)
        self.term_lengths, self.cue_lengths = by_kind(trie.lengths)
        self.term_precedence, self.cue_precedence = by_kind(trie.precedence)
        # These hold for each node.
        self.longest_term = trie.on_the_way(term_nodes, np.arange(term_nodes.size))
        self.longest_cue = trie.on_the_way(cue_nodes, np.arange(cue_nodes.size, dtype=np.min_scalar_type(len(cues))))
        self.looks_back = trie.on_the_way(cue_nodes, np.array([False, *cues.values()]))
        self.at_edge = trie.on_the_way(np.array([EDGE_CODE]), np.array([True]))
        self.is_of_note = (self.longest_term != 0) | self.looks_back | self.at_edge
        self.shorter_term = self.longest_term[
            trie.parents[term_nodes]
        ]  # For each term, the longest that it opens with.

    def match(self, sentences: pl.DataFrame, needed: np.ndarray) -> Matches:
        """A term that is not `needed` is found only beside one that is, or beside a cue that may speak of one."""
        notes, ends = sentences["note"].to_numpy(), sentences["text"].str.len_bytes().to_numpy().cumsum()
        rows = ends.searchsorted(range(BYTES_AT_ONCE, ends.max(initial=0), BYTES_AT_ONCE))
        breaks = np.unique(notes.searchsorted(notes[rows]))
        bounds = pairwise([0, *breaks.tolist(), sentences.height])  # Of whole notes.
        with self.trie.vocabulary.coder() as coder:
            return Matches.joined([self.match_some(sentences[start:end], needed, coder) for start, end in bounds])

    def match_some(self, sentences: pl.DataFrame, needed: np.ndarray, coder: Coder) -> Matches:
        tokens = split_words(sentences["text"])
        codes = coder.code(tokens)
        nodes = self.trie.walk(codes)
        places = np.flatnonzero(self.is_of_note.take(nodes, mode="wrap"))
        noted = nodes.take(places)
        is_edge = self.at_edge.take(noted)
        edges, rows = places.compress(is_edge), is_edge.cumsum() - 1

        def holds(rows: np.ndarray) -> np.ndarray:
            return np.bincount(rows, minlength=sentences.height) > 0

        looks_back = holds(rows.compress(self.looks_back.take(noted)))
        at, term = self.all_terms(self.longest_term.take(noted))
        first, row = places.take(at), rows.take(at)
        first += codes.take(first) == EDGE_CODE
        has_term = holds(row.compress(needed.take(term)))
        kept = np.flatnonzero((has_term | (np.roll(has_term, 1) & looks_back)).take(row))
        kept = kept.take(np.argsort((first * 2**16 - self.term_precedence.take(term)).take(kept), kind="stable"))
        term, first, row = term.take(kept), first.take(kept), row.take(kept)
        last = first + self.term_lengths.take(term) - 1

        sentence, note, start = (sentences[name].to_numpy() for name in ("sentence", "note", "start"))
        positions, edge = (sentence + 2 * note.astype(np.int64)) * SENTENCE_GAP, edges.take(row)
        shift, gap = start.take(row) - tokens.ends.take(edge), positions.take(row) - edge
        terms = {
            "wording": term.astype(np.uint32),
            "sentence": sentence.take(row),
            "first": first + gap,
            "last": last + gap,
            "start": (tokens.starts.take(first) + shift).astype(np.int32),
            "end": (tokens.ends.take(last) + shift).astype(np.int32),
        }
        each = {"sentence": sentence, "words": np.diff(edges), "edge": positions, "looks_back": looks_back}
        return Matches(pl.DataFrame(terms), self.longest_cues(nodes, edges), pl.DataFrame(each))

    def all_terms(self, longest: np.ndarray) -> list[np.ndarray]:
        """These terms and the shorter ones that they open with, each with its place among those given."""
        places, terms, found = np.arange(longest.size), longest, list[tuple[np.ndarray, np.ndarray]]()
        while (real := np.flatnonzero(terms != 0)).size or not found:
            places, terms = places.take(real), terms.take(real)
            found.append((places, terms))
            terms = self.shorter_term.take(terms)
        return [np.concatenate(each) for each in zip(*found, strict=True)]

    def longest_cues(self, nodes: np.ndarray, edges: np.ndarray) -> np.ndarray:
        """One that asks for the start of a sentence begins at the word after the edge."""
        cues = self.longest_cue.take(nodes, mode="wrap")
        edges = edges.compress(cues.take(edges))
        opening, others = cues.take(edges), cues.take(edges + 1)
        cues[edges] = 0
        cues[edges + 1] = np.where(self.cue_precedence[opening] > self.cue_precedence[others], opening, others)
        return cues[:-1]
