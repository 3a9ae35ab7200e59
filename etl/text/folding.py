"""Text as ASCII of the same length: searches are fast, and a byte's offset is the offset in the text as given."""

import re
import unicodedata
from functools import cache

import polars as pl

AT_LEAST, AT_MOST = "\x0e", "\x0f"  # ASCII has no single character for these signs.
UNTICKED, TICKED = "\x10", "\x11"
BOXES = UNTICKED + TICKED
HALF = "\x12"
RING = "`"  # An empty round box, or a bullet.

# Past 100 characters in all, Polars replaces them with a slower automaton.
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
    " ": "\u00a0°ºª¿¡®",  # Any other character becomes a blank too, in a slower step.
    "~": "±≈",
    "\n": "\x85\u2028\u2029",
}
FOLDED = {letter: unicodedata.normalize("NFD", letter)[0] for letter in ACCENTED} | {
    sign: plain for plain, signs in LOOK_ALIKES.items() for sign in signs
}
RARE = dict.fromkeys("☐□◻⬜❏❑", UNTICKED) | dict.fromkeys("☒☑⊠✓✔✅", TICKED) | dict.fromkeys("⇒➔⟶", ">")
RARE |= dict.fromkeys("○◯⚪", RING) | dict.fromkeys("◉⦿⊗", TICKED) | dict.fromkeys("✗✘", "x")
RARE |= {"│": "|", "½": HALF, "↑": "^"}
FOLDING = str.maketrans(FOLDED)

# Accents stored apart from their letter, soft hyphens and the like. Their place moves to the end of the word.
INSIDE_A_WORD = r"([\u0300-\u036f\u00ad\u200b-\u200d]+)([A-Za-z]+)"
MOST_IN_A_WORD = 3

ASCII_CLASSES = {"w": "[[:word:]]", "d": "[[:digit:]]", "s": "[[:space:]]", "b": r"(?-u:\b)"}


def fold(text: pl.Series) -> pl.Series:
    """Keeps the case. Each step skips the notes that are ASCII already, which after the first is nearly all."""
    note = pl.first()
    rest = note.str.replace_many(RARE)
    for _ in range(MOST_IN_A_WORD):
        rest = rest.str.replace_all(INSIDE_A_WORD, "${2}${1}")
    for step in (note.str.replace_many(FOLDED), rest.str.replace_all(r"[^\x00-\x7f]", " ")):
        rows = (text.str.len_bytes() != text.str.len_chars()).arg_true()
        if rows.len():
            text = text.clone().scatter(rows, text.gather(rows).to_frame().select(step).to_series())
    return text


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
    """Part of the folded text of each row's `note`. Slicing bytes takes the same time anywhere in a long note."""
    text = pl.lit(texts.cast(pl.Binary)).gather(pl.col("note"))
    return text.bin.slice(start, (end - start).clip(0)).cast(pl.String)
