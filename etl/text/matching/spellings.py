"""The other ways in which a word is written."""

from collections.abc import Iterable, Mapping
from itertools import islice, product

import polars as pl

from etl.text.folding import any_of, for_folded_text

SHORTEST_SPELLING = 3  # Letters.


def usual_words(words: Iterable[str], spellings: Mapping[str, str]) -> dict[str, str]:
    """Those of the words that fit a word's pattern in `spellings`, each with that word."""
    names = {f"word{at}": word for at, word in enumerate(spellings)}
    pattern = for_folded_text(f"^{any_of(f'(?P<{name}>{spellings[word]})' for name, word in names.items())}$")
    words = [word for word in words if len(word) >= SHORTEST_SPELLING and word not in spellings]
    others = pl.Series(words, dtype=pl.String)
    if others.is_empty() or (others := others.filter(others.str.contains(pattern))).is_empty():
        return {}
    fits = zip(others, others.str.extract_groups(pattern), strict=True)
    return {word: next(names[name] for name in names if groups[name] is not None) for word, groups in fits}


def respelled(words: tuple[str, ...], others: Mapping[str, list[str]]) -> Iterable[tuple[str, ...]]:
    """The wordings in which some of the words have one of their `others`."""
    if others.keys().isdisjoint(words):
        return ()
    return islice(product(*([word, *others.get(word, ())] for word in words)), 1, None)
