"""The words that a rule's conditions are written in: how far a mention stands from the nearest cue of a role."""

from collections.abc import Callable
from functools import cache, reduce

import numpy as np
import polars as pl

from etl.text.frames import spread
from etl.text.matching.cues import Cues
from etl.text.matching.search import SENTENCE_GAP

FAR = 1000  # The distance to a cue that the sentence does not have.
FARTHEST = 2 * SENTENCE_GAP  # The same, where the next sentence counts too.
WORTH_A_JOIN = 10_000  # Cues. A join costs about as much to begin as a search for these.


def before(*roles: str) -> pl.Expr:
    """Words back to the nearest cue with one of these roles: 1 when it is adjacent."""
    return placeholder("before", roles)


def after(*roles: str) -> pl.Expr:
    return placeholder("after", roles)


def onwards(*roles: str) -> pl.Expr:
    """As `after`, but also into the next sentence. Compare it with `next_sentence`."""
    return placeholder("onwards", roles)


def next_sentence(words: int) -> int:
    """A reach to the end of this sentence, and about so many words beyond."""
    return SENTENCE_GAP + words


def missing(distance: pl.Expr) -> pl.Expr:
    return distance == FAR


def word_number(back: pl.Expr | int = 0) -> pl.Expr:
    """The place in its sentence, from 1, of the mention, or of the word so far before it."""
    return (pl.col("first") - back) % SENTENCE_GAP


def placeholder(direction: str, roles: tuple[str, ...]) -> pl.Expr:
    """Stands for a distance until `measure` fills it in, once for all the conditions that use it."""
    return pl.col(" ".join([direction, *sorted(roles)]))


def measure(mentions: pl.DataFrame, cues: Cues, where: pl.Expr, *steps: dict[str, pl.Expr]) -> pl.DataFrame:
    """The last step's columns for each mention, null outside `where`. A step can use those before it."""
    asked = mentions.select("first", "last", "concept", asked=where).with_row_index("row").filter("asked")
    names = {name for step in steps for test in step.values() for name in test.meta.root_names() if " " in name}
    found = asked.hstack(distances(asked, cues, sorted(names)))
    for step in steps:
        found = found.with_columns(**step)
    return spread(found[list(steps[-1])], asked["row"], mentions.height)


def distances(mentions: pl.DataFrame, cues: Cues, names: list[str]) -> list[pl.Series]:
    """The column for each placeholder."""
    first, last = mentions["first"].to_numpy(), mentions["last"].to_numpy()
    cue_before, cue_after = finder(first - 1), finder(last)

    @cache
    def gap(direction: str, role: str) -> np.ndarray:
        places = cues.by_role[role]["last" if direction == "before" else "first"].to_numpy()
        if direction == "before":  # With a cue beyond each end of the text, there is always a nearest one.
            words = first - cue_before(places, np.concatenate([[-FAR], places]))
        else:
            words = cue_after(places, np.concatenate([places, [2**62]])) - last
        return np.minimum(words, farthest(direction), out=words).astype(np.int32)

    def distance(direction: str, *roles: str) -> np.ndarray:
        gaps = [gap(direction, role) for role in roles if role in cues.by_role]
        return reduce(np.minimum, gaps) if gaps else np.full(first.size, farthest(direction), np.int32)

    return [pl.Series(name, distance(*name.split())) for name in names]


def farthest(direction: str) -> int:
    return FARTHEST if direction == "onwards" else FAR


def finder(limits: np.ndarray) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    """A function that counts, for each limit, the sorted places at or before it, and picks that one of some values."""
    in_order = np.sort(limits, kind="stable")
    ranks = slice(None) if np.array_equal(in_order, limits) else in_order.searchsorted(limits)
    asked = pl.DataFrame({"place": in_order})

    def pick(places: np.ndarray, values: np.ndarray) -> np.ndarray:
        if places.size > max(limits.size // 5, WORTH_A_JOIN):  # One walk along both.
            known = pl.DataFrame({"place": places, "value": values[1:]})
            nearest = asked.join_asof(known, on="place", check_sortedness=False)["value"]
            return nearest.fill_null(values[0]).to_numpy()[ranks]
        # Most roles are rare, and it is quicker to search for the few among the many.
        bounds = np.concatenate([[0], in_order.searchsorted(places), [limits.size]])
        return values.repeat(bounds[1:] - bounds[:-1])[ranks]

    return pick
