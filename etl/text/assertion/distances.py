"""The words that a rule's conditions are written in: how far a mention stands from the nearest cue of a role."""

import polars as pl

from etl.text.frames import spread
from etl.text.matching.cues import Cues
from etl.text.matching.phrases import SENTENCE_GAP

FAR = 1000  # The distance to a cue that the sentence does not have.

# With a cue beyond each end of the text, there is always a nearest one.
START, END = pl.Series([-FAR]), pl.Series([2**62])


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
    distances = {name: name.split() for name in sorted(names)}
    sides = {(role, way == "before") for way, *roles in distances.values() for role in roles if role in cues.by_role}
    found = asked.with_columns(gap_to(cues, role, backwards) for role, backwards in sides)
    found = found.select(*asked.columns, **{name: distance(cues, *words) for name, words in distances.items()})
    for step in steps:
        found = found.with_columns(**step)
    return spread(found.select(*steps[-1]), asked["row"], mentions.height)


def gap_to(cues: Cues, role: str, backwards: bool) -> pl.Expr:
    """Words to the closest cue with this role, in a column that `distance` reads."""
    if backwards:
        places = pl.lit(pl.concat([START, cues.by_role[role]["last"]], rechunk=True))
        gap = pl.col("first") - places.gather(places.search_sorted(pl.col("first"), "left") - 1)
    else:
        places = pl.lit(pl.concat([cues.by_role[role]["first"], END], rechunk=True))
        gap = places.gather(places.search_sorted(pl.col("last"), "right")) - pl.col("last")
    return gap.clip(upper_bound=2 * SENTENCE_GAP).cast(pl.Int32).alias(f"{role}:{backwards}")


def distance(cues: Cues, direction: str, *roles: str) -> pl.Expr:
    limit = 2 * SENTENCE_GAP if direction == "onwards" else FAR
    gaps = [f"{role}:{direction == 'before'}" for role in roles if role in cues.by_role]
    return pl.min_horizontal(gaps).clip(upper_bound=limit) if gaps else pl.lit(limit, pl.Int32)
