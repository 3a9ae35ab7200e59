"""Text as ASCII of the same length: searches are fast, and a byte's offset is the offset in the text as given."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

import numpy as np
import polars as pl

from etl.text.joined import Joined, places_of

AT_LEAST, AT_MOST = "\x0e", "\x0f"  # ASCII has no single character for these signs.
UNTICKED, TICKED = "\x10", "\x11"
BOXES = UNTICKED + TICKED
HALF = "\x12"
RING = "`"  # An empty round box, or a bullet.

ACCENTED = "áàâäãçéèêëíìîïñóòôöõúùûüÁÀÂÄÇÉÈÊËÍÌÎÏİÑÓÒÔÖÚÙÛÜ"
LOOK_ALIKES = {
    AT_LEAST: "≥⩾",
    AT_MOST: "≤⩽",
    "2": "₂²",
    "3": "³",
    "x": "×",
    "u": "µμ",
    "o": "œ",
    "O": "Œ",
    "-": "‐‑‒–—−",
    "*": "•·▪●◦\uf0b7",
    '"': "“”„«»",
    "'": "‘’´",
    ">": "→",
    "M": "♂",
    "F": "♀",
    " ": "\u00a0°ºª¿¡®",  # In a text, any other character becomes a blank too.
    "~": "±≈",
    "\n": "\x85\u2028\u2029",
}
FOLDED = {letter: unicodedata.normalize("NFD", letter)[0] for letter in ACCENTED} | {
    sign: plain for plain, signs in LOOK_ALIKES.items() for sign in signs
}
RARE = dict.fromkeys("☐□◻⬜❏❑", UNTICKED) | dict.fromkeys("☒☑⊠✓✔✅", TICKED) | dict.fromkeys("⇒➔⟶", ">")
RARE |= dict.fromkeys("○◯⚪", RING) | dict.fromkeys("◉⦿⊗", TICKED) | dict.fromkeys("✗✘✕✖❌⛔", "x")
RARE |= {"│": "|", "½": HALF, "↑": "^", "\N{GREEK CAPITAL LETTER MU}": "U"} | dict.fromkeys("øØ∅", "0")
FOLDING = str.maketrans(FOLDED)

# Accents stored apart from their letter, soft hyphens and the like. Their place moves to the end of the word.
UNSEEN = "\x13"
INSIDE_A_WORD = dict.fromkeys(map(chr, [*range(0x300, 0x370), 0xAD, 0x200B, 0x200C, 0x200D]), UNSEEN)
MOST_IN_A_WORD = 3

BY_CODE_POINT = np.full(2**16, ord(" "), np.uint8)
for sign, plain in (FOLDED | RARE | INSIDE_A_WORD).items():
    BY_CODE_POINT[ord(sign)] = ord(plain)

NEVER = "[a&&b]"
ASCII_CLASSES = {"w": "[[:word:]]", "d": "[0-9]", "s": "[[:space:]]", "b": r"(?-u:\b)"}
ASCII_CLASSES |= {"W": "[[:ascii:]--[:word:]]", "D": "[[:ascii:]--0-9]", "S": "[[:ascii:]--[:space:]]"}


def fold(text: pl.Series) -> pl.Series:
    """Keeps the case."""
    rows = (text.str.len_bytes() != text.str.len_chars()).arg_true()
    if rows.is_empty():
        return text
    text = with_rows(text, rows, as_ascii(text.gather(rows)))
    if (rows := text.str.contains(UNSEEN, literal=True).arg_true()).len():
        moved = text.gather(rows)
        for _ in range(MOST_IN_A_WORD):
            moved = moved.str.replace_all(f"({UNSEEN}+)([A-Za-z]+)", "${2}${1}")
        text = with_rows(text, rows, moved.str.replace_all(UNSEEN, " ", literal=True))
    return text


def with_rows(texts: pl.Series, rows: pl.Series, new: pl.Series) -> pl.Series:
    """As `scatter`, which would copy each text."""
    order = pl.int_range(texts.len(), eager=True).scatter(rows, np.arange(new.len()) + texts.len())
    return pl.concat([texts, new]).gather(order)


def as_ascii(texts: pl.Series) -> pl.Series:
    """The first byte of each longer character becomes its plain form, and the others go."""
    joined = Joined.of(texts)
    firsts = places_of(pl.Series(joined.codes) >= 0xC0)
    first, second, third = (joined.at(firsts + step).astype(np.int32) for step in range(3))
    two_bytes = (first & 0x1F) << 6 | second & 0x3F
    points = np.where(first < 0xE0, two_bytes, two_bytes << 6 | third & 0x3F)  # Four bytes fall past the table.
    others = 1 + (first >= 0xE0) + (first >= 0xF0)
    plain = pl.Series(joined.codes).filter(pl.Series(joined.codes.view(np.int8)) >= -0x40)  # Not 0x80 to 0xBF.
    plain.scatter(firsts - others.cumsum() + others, BY_CODE_POINT.take(points, mode="clip"))
    return Joined(plain.to_numpy(), np.append(0, texts.str.len_chars().to_numpy().cumsum(dtype=np.int64))).texts()


def any_of(patterns: Iterable[str]) -> str:
    return f"(?:{'|'.join(patterns) or NEVER})"


def with_common_openings(pattern: str) -> str:
    """The same, for a pattern whose first letters are everywhere. Polars would stop at each of them, which is slow.

    It does so only if it can list them all, so this adds a choice of control characters.
    """
    return rf"{pattern}|[\x14-\x1e]\x00"


def fold_rule(wording: str) -> str:
    return unicodedata.normalize("NFC", wording).translate(FOLDING)


@cache
def for_folded_text(pattern: str) -> str:
    """The same pattern with ASCII classes, which compile many times faster than Unicode's."""
    return re.sub(r"\\(.)", lambda escape: ASCII_CLASSES.get(escape[1], escape[0]), fold_rule(pattern))


@cache
def across_lines(pattern: str) -> str:
    """As `for_folded_text`, and each blank in the pattern matches any run of blanks and line breaks."""

    def widen(part: re.Match[str]) -> str:
        return {" ": r"(?:\s+)", " ?": r"\s*"}.get(part[0]) or part[0].replace(" ", r"\s")

    return for_folded_text(re.sub(r"\\[^ ]|\[(?:\\.|[^\]])*\]| \??", widen, pattern))


def cut(texts: pl.Series, start: pl.Expr, end: pl.Expr) -> pl.Expr:
    """Part of the folded text of each row's `note`. Slicing bytes takes the same time anywhere in a long note.

    Never use it inside `over` or `agg`, where Polars would copy all the texts for each group.
    """
    text = pl.lit(texts.cast(pl.Binary)).gather(pl.col("note"))
    return text.bin.slice(start, (end - start).clip(0).fill_null(0)).cast(pl.String)


def in_whole_text(texts: pl.Series, notes: pl.Series, found: pl.Expr) -> pl.Series:
    """What is `found` in the `text` of each of these notes. A note is searched once, however often it is named."""
    distinct = notes.unique().sort()
    return texts.gather(distinct).to_frame("text").select(found).to_series().gather(distinct.search_sorted(notes))
