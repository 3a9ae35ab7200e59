"""Finding thousands of phrases at once: words become numbers, and all of them walk a trie together."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from etl.text.matching.lookup import Lookup
from etl.text.matching.phrases import Words
from etl.text.matching.words import EDGE, EDGE_CODE, Vocabulary


class Trie:
    """A *node* is the number of a phrase or of its first words. That of a single word is the word's code."""

    def __init__(self, phrases: Sequence[Words], spellings: Mapping[str, str]) -> None:
        words = list(chain.from_iterable(phrases))
        codes = {word: code for code, word in enumerate(dict.fromkeys([EDGE, *spellings, *words]), EDGE_CODE)}
        self.vocabulary, self.width = Vocabulary(codes, spellings), len(codes) + 1
        coded = np.fromiter(map(codes.__getitem__, words), np.int64)
        lengths = np.fromiter(map(len, phrases), np.int64)
        firsts = lengths.cumsum() - lengths
        self.nodes, self.depth, steps = coded[firsts], int(lengths.max()), np.zeros(0, np.int64)  # For each phrase.
        for done in range(1, self.depth):
            longer = np.flatnonzero(lengths > done)
            new, at = np.unique(self.step(self.nodes[longer], coded[firsts[longer] + done]), return_inverse=True)
            self.nodes[longer], steps = self.width + steps.size + at, np.append(steps, new)
        self.steps = Lookup(steps, self.width + np.arange(steps.size))
        self.parents = np.append(np.zeros(self.width, np.int64), steps // self.width)
        # The edge of a sentence is no part of the phrase that asks for it, but it does break a tie.
        opens, closes = coded[firsts] == EDGE_CODE, coded[firsts + lengths - 1] == EDGE_CODE
        self.lengths = lengths - opens - closes
        self.precedence = 4 * self.lengths + 2 * opens + closes

    def step(self, nodes: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """A node and the next word in one number."""
        return nodes * self.width + codes

    def walk(self, codes: np.ndarray) -> np.ndarray:
        """For each word, the furthest node that it and the words after it lead to."""
        furthest, codes = codes.copy(), np.append(codes, 0)  # An unknown word ends every walk.
        firsts, nodes = self.steps.find(self.step(furthest, codes[1:]))
        for done in range(2, self.depth + 1):
            furthest[firsts] = nodes
            going_on, nodes = self.steps.find(self.step(nodes, codes[done:].take(firsts)))
            if not (firsts := firsts.take(going_on)).size:
                break
        return furthest

    def on_the_way(self, nodes: np.ndarray, values: np.ndarray) -> np.ndarray:
        """For each node, the value of the last of these `nodes` on the way to it; else 0."""
        found = np.zeros(self.parents.size, values.dtype)
        found[nodes] = values
        for _ in range(1, self.depth):
            found += found.take(self.parents) * (found == 0)
        return found
