"""The words that a rule's conditions are written in: how far a mention stands from the nearest cue of a role."""

import polars as pl

from etl.text.frames import is_among, spread
from etl.text.matching.cues import Cues, CueTable
from etl.text.matching.phrases import SENTENCE_GAP

FAR = 1000  # The distance to a cue that the sentence does not have.

# With a cue of every role at each end, there is always a nearest one.
FIRST_CUE, LAST_CUE = (
    pl.DataFrame({"first": [at], "last": [at], "roles": [0]}).cast({"roles": pl.UInt32}) for at in (-FAR, 2**62)
)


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
    asked = mentions.with_row_index("row").filter(where).select("row", "sentence", "first", "last")
    near = is_among(cues.found["sentence"], pl.concat([asked["sentence"], asked["sentence"] + 1]))
    nearby = pl.concat([FIRST_CUE, cues.found.select(FIRST_CUE.columns).filter(near), LAST_CUE], rechunk=True)
    # Side by side in one row, so that a single query measures every distance.
    both = nearby.select(pl.all().implode().name.prefix("cue_")).hstack(asked.select(pl.all().implode()))
    needed = {name for step in steps for test in step.values() for name in test.meta.root_names() if " " in name}
    found = both.select(distance(name, cues.table) for name in sorted(needed)).hstack(asked)
    for step in steps:
        found = found.with_columns(**step)
    return spread(found.select(*steps[-1]), asked["row"], mentions.height)


def distance(name: str, table: CueTable) -> pl.Expr:
    direction, *roles = name.split()
    wanted = pl.lit(table.has(roles)).gather(pl.col("cue_roles").explode())
    if direction == "before":
        places, first = pl.col("cue_last").explode().filter(wanted), pl.col("first").explode()
        gap = first - places.gather(places.search_sorted(first, "left") - 1)
    else:
        places, last = pl.col("cue_first").explode().filter(wanted), pl.col("last").explode()
        gap = places.gather(places.search_sorted(last, "right")) - last
    return gap.clip(upper_bound=2 * SENTENCE_GAP if direction == "onwards" else FAR).cast(pl.Int32).alias(name)
