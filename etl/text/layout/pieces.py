"""The text cut wherever a sentence might end.

Such an end lies in a *seam*: a run of punctuation and blanks. Seams are many but of few kinds, so the patterns are
tried on each kind once, and not on the text.
"""

import string

import numpy as np
import polars as pl

from etl.text.folding import for_folded_text
from etl.text.joined import Joined, first_in, kinds_of, places_of

IN_A_SEAM = ".?:,"  # And all up to `!`, such as blanks and line breaks. The patterns below can name nothing else.
POSSIBLE_END = for_folded_text(r"[.!?]+(?:\s+[.!]+|\s+\?+\s)*\s*(?:,\s*)?|[\n\r]\s*|:[ \t]*,\s*|,\b")
LINE_BREAK = r"[\n\r][\s,]*"
FLATTENED_BREAK = r"(?:^|[^.]|[^.] |\. +),\s*|\. ?,(?:| \s+|\t\s*)"
ENDINGS = {
    "ends_line": f"{LINE_BREAK}|{FLATTENED_BREAK}",
    "breaks_line": LINE_BREAK,
    "ends_paragraph": r"(?:\n[ \t\r]*\n|\r[ \t]*\r)[\s,]*",
    "closed": r"[.!?:][\s,]*",
}

FOLLOWERS = ["-", "a", ""]  # Stand for what may follow a seam: a sign, a word, or the note's end.
SIGN, WORD, NOTHING = range(3)
FOLLOWER = np.full(256, SIGN, np.int8)
FOLLOWER[list(f"{string.ascii_letters}{string.digits}_".encode())] = WORD


def ends(pattern: str) -> pl.Expr:
    return pl.col("text").str.contains(for_folded_text(f"(?:{pattern})$"))


def split_pieces(cased: Joined) -> pl.DataFrame:
    """`ends_line` also holds for a comma that `breaks_line` no more. A piece such as `12.` ends `after_digit`."""
    places, endings = possible_ends(cased)
    pieces = cased.parts(places).with_columns(**endings, last_byte=cased.at(places - 1))
    after_digit = pl.Series(cased.at(places - 2)).is_between(*b"09")
    return pieces.with_columns(
        has_colon=first_in(pieces, cased.is_any(":")).is_not_null(),
        after_digit=pl.when(pl.col("end") - pl.col("start") > 1).then(after_digit),
    )


def possible_ends(cased: Joined) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Their places, and which of the ENDINGS each has."""
    edges = seam_edges(cased)
    starts, stops = edges[::2], edges[1::2]
    seams, kinds = kinds_of(cased.between(np.append(0, edges)).gather_every(2, offset=1))
    followers = FOLLOWER.take(cased.at(stops))
    followers[stops.searchsorted(cased.bounds[1:])] = NOTHING
    found = ends_in_seams(seams)
    seam, row = equal_rows(kinds * len(FOLLOWERS) + followers, found["kind"].to_numpy())
    places = starts.take(seam) + found["offset"].to_numpy().take(row)
    is_new = np.diff(places, prepend=0) > 0
    return places[is_new], {name: found[name].to_numpy().take(row)[is_new] for name in ENDINGS}


def seam_edges(cased: Joined) -> np.ndarray:
    """The start and the end of each seam in turn. One blank is none. A seam, if only an empty one, ends each note."""
    inside = cased.is_any(IN_A_SEAM) | (pl.Series(cased.codes) <= ord("!"))
    inside, blank = (each.extend_constant(False, 1).rechunk() for each in (inside, cased.is_any(" ")))
    inside &= ~blank | inside.shift(1, fill_value=False) | inside.shift(-1, fill_value=False)
    edges, note_ends = places_of(inside ^ inside.shift(1, fill_value=False)), cased.bounds[1:].repeat(2)
    return np.insert(edges, edges.searchsorted(note_ends), note_ends)


def ends_in_seams(seams: pl.Series) -> pl.DataFrame:
    """For each `kind` of seam and follower: the `offset` of each possible end in it, and how the piece ends there."""
    text, follower = pl.col("text"), pl.col("follower")
    followers = pl.DataFrame({"follower": FOLLOWERS})
    shapes = seams.to_frame("text").join(followers, how="cross", maintain_order="left_right")
    shapes = shapes.with_columns(text=("a" + text + follower).str.split(POSSIBLE_END, inclusive=True, literal=False))
    pieces = shapes.with_row_index("kind").explode("text")
    pieces = pieces.with_columns(offset=text.str.len_bytes().cast(pl.Int64).cum_sum().over("kind") - 1)
    pieces = pieces.filter((follower == "") | (pl.col("kind") == pl.col("kind").shift(-1)))
    return pieces.select("kind", "offset", **{name: ends(pattern) for name, pattern in ENDINGS.items()})


def equal_rows(kinds: np.ndarray, listed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A join without hashing: the pairs of equal rows in `kinds` and in `listed`, which is sorted."""
    firsts = listed.searchsorted(np.arange(kinds.max(initial=0) + 2))
    counts = np.diff(firsts).take(kinds)
    left = np.arange(kinds.size).repeat(counts)
    return left, (firsts.take(kinds) - counts.cumsum() + counts).take(left) + np.arange(left.size)
