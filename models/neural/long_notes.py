"""Which part of a note an encoder reads: first a passage of its text, then segments of that passage's tokens."""

import re
from collections.abc import Iterable
from typing import Any

import polars as pl

from etl.text.fields.conditions import RISK_FACTORS
from models.options import Options

CONCEPT_OF_TASK = {"score": "score", "af": "af", "af_type": "af"} | {factor: factor for factor in RISK_FACTORS}

# Looser than the rules, so that a second reader also meets the spellings that they miss.
SCORE_LIKE = r"(?i)(?:^|[^a-z])cha(?:\W{0,2}[2₂]|d[s2₂v])|[sd2₂]\W{0,2}vasc(?:[^a-z]|$)"

# Characters before and after a mention. A score's value is near; what qualifies a diagnosis may be a sentence away.
SCORE_REACH = (40, 50)
USUAL_REACH = (150, 150)

# The thesis's order: the letter's own conclusion, else another, else the history.
PRIORITY_HEADINGS: dict[str, tuple[str, ...]] = {
    "nl": ("besluit en bespreking", "besluit|conclusie|bespreking", "(?:medische )?(?:antecedenten|voorgeschiedenis)"),
    "en": (
        "(?:brief )?hospital course|assessment and plan",
        "assessment|impression|conclusions?",
        "(?:past )?medical history",
    ),
    "es": (
        "evoluci[oó]n(?: cl[ií]nica| y comentarios)?|juicio cl[ií]nico",
        "diagn[oó]sticos?",
        "antecedentes(?: personales)?",
    ),
    "fr": (
        "(?:en )?conclusions?|au total",
        "synth[eè]se|[eé]volution|discussion",
        "ant[eé]c[eé]dents(?: m[eé]dicaux)?|atcd",
    ),
}
HEAD_SHARE = 128 / 510


def passages(examples: pl.DataFrame, options: Options) -> list[str]:
    """The text to read of each note. An empty one costs the encoder nothing."""
    if options.long_notes == "sections":
        return [from_priority_section(text, options.language) for text in examples["text"]]
    if options.long_notes != "mentions" or options.task not in CONCEPT_OF_TASK:
        return examples["text"].to_list()
    about_task = pl.element().struct.field("concept") == CONCEPT_OF_TASK[options.task]
    notes = examples.select("text", pl.col("mentions").list.filter(about_task))
    is_score = options.task == "score"
    worth_reading = pl.col("mentions").list.len() > 0
    if is_score:
        worth_reading |= pl.col("text").str.contains(SCORE_LIKE)
    found = [""] * notes.height
    for row, text, mentions in notes.with_row_index().filter(worth_reading).iter_rows():
        if is_score:
            mentions += [{"start": match.start(), "end": match.end()} for match in re.finditer(SCORE_LIKE, text)]
        found[row] = windows(text, mentions, SCORE_REACH if is_score else USUAL_REACH)
    return found


def windows(text: str, mentions: Iterable[dict[str, Any]], reach: tuple[int, int]) -> str:
    """The words around each mention, in order, after the name of their section. Windows that overlap become one."""
    merged: list[dict[str, Any]] = []
    for mention in sorted(mentions, key=lambda mention: mention["start"]):
        start, end = max(mention["start"] - reach[0], 0), mention["end"] + reach[1]
        if not merged or start > merged[-1]["end"]:
            merged.append({"start": start, "end": end, "section": None})
        window = merged[-1]
        window["end"] = max(window["end"], end)
        window["section"] = mention.get("section") or window["section"]
    return " ".join(
        f"[{window['section'] or ''}] {whole_words(text, window['start'], window['end'])}" for window in merged
    )


def whole_words(text: str, start: int, end: int, longest_word: int = 30) -> str:
    """Widen a cut to whole words: half of "14" would read as a score."""
    before = re.search(r"\w*\Z", text[max(start - longest_word, 0) : start])
    after = re.match(r"\w*", text[end : end + longest_word])
    assert before and after
    return " ".join((before[0] + text[start:end] + after[0]).split())


def from_priority_section(text: str, language: str) -> str:
    """Of several conclusions the last is taken: those of an echo or a scan come before the letter's own."""
    tiers = PRIORITY_HEADINGS.get(language, ())
    for names in tiers:
        # A heading has a line of its own or a colon; where line breaks were lost, it has capitals.
        headings = list(re.finditer(rf"(?im)^[ \t]*(?:{names})[ \t\r]*(?::|$)", text)) or [
            match for match in re.finditer(rf"(?i)\b(?:{names})\b", text) if match[0].isupper()
        ]
        if headings:
            return text[headings[0 if names == tiers[-1] else -1].start() :]
    return text


def segments(tokens: int, room: int, strategy: str) -> list[list[int]]:
    """The positions to read, of a passage of so many tokens, in segments that fit the encoder."""
    positions = range(tokens)
    if tokens <= room:
        return [list(positions)] if tokens else []
    if strategy in ("head", "sections"):
        return [list(positions[:room])]
    if strategy == "tail":
        return [list(positions[-room:])]
    if strategy == "head-tail":
        head = round(room * HEAD_SHARE)
        return [[*positions[:head], *positions[head - room :]]]
    # Segments count equally, so they are of equal length: a last one of three tokens would be half the answer.
    count = -(-tokens // room)
    return [list(positions[tokens * part // count : tokens * (part + 1) // count]) for part in range(count)]
