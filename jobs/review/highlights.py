"""A letter cut into pieces, some of them marked. The templates escape each piece."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

import polars as pl

from etl.validation.questions import RISK_FACTORS

NOT_ORAL_ANTICOAGULANTS = ("antiplatelet", "heparin")
# The field that each concept is evidence for.
FIELDS = {
    "af": "af",
    **dict.fromkeys(["score", "va"], "score"),
    **dict.fromkeys(["vka", "doac", "anticoagulant", *NOT_ORAL_ANTICOAGULANTS], "anticoagulant"),
    **dict.fromkeys(["contraindication", "appendage_closure"], "no_anticoagulant_reason"),
    **{factor: factor for factor in (*RISK_FACTORS, "age", "sex")},
}
NOT_PLAINLY_SO = {"absent": "denied", "uncertain": "suspected", "hypothetical": "hypothetical"}
SHADES = 4


class Mark(NamedTuple):
    start: int
    end: int
    style: str
    title: str
    field: str = ""
    doubt: str = ""  # Why it does not count.


class Piece(NamedTuple):
    text: str
    marks: list[Mark]
    ends_mark: bool


def pieces(text: str, marks: Iterable[Mark]) -> list[Piece]:
    """Marks may overlap, so the text is cut wherever one starts or ends."""
    waiting = sorted(marks, reverse=True)
    cuts = sorted({0, len(text), *(place for mark in waiting for place in mark[:2])})
    result: list[Piece] = []
    active: list[Mark] = []
    for start, end in pairwise(cuts):
        while waiting and waiting[-1].start <= start:
            active.append(waiting.pop())
        active = [mark for mark in active if mark.end > start]
        result.append(Piece(text[start:end], active.copy(), bool(active) and active[0].end == end))
    return result


def evidence_marks(mentions: pl.DataFrame) -> list[Mark]:
    return [mark_of(mention) for mention in mentions.filter(pl.col("concept").is_in(list(FIELDS))).to_dicts()]


def mark_of(mention: dict[str, Any]) -> Mark:
    field, doubt = FIELDS[mention["concept"]], why_not_counted(mention)
    title = field.replace("_", " ") + (f": {doubt}" if doubt else "")
    cue = f" (cue: {mention['cue']})" if mention["cue"] else ""
    style = field if field in ("af", "score", "anticoagulant") else "factor"
    return Mark(mention["start"], mention["end"], style, title + cue, field, doubt)


def why_not_counted(mention: dict[str, Any]) -> str:
    if mention["subject"] != "patient":
        return "someone else"
    if mention["concept"] in NOT_ORAL_ANTICOAGULANTS:
        return mention["concept"]
    if FIELDS[mention["concept"]] == "score" and mention["value"] is None:
        return "no value"
    if mention["status"]:
        return "" if mention["status"] == "active" else mention["status"].replace("_", " ")
    return NOT_PLAINLY_SO.get(mention["presence"], "")


def weight_marks(words: pl.DataFrame, heaviest: float) -> list[Mark]:
    """The darker, the more a word weighs, for the model's answer or against it."""
    size = pl.col("weight").abs()
    shaded = words.with_columns(shade=(SHADES * (size / heaviest).sqrt()).round().clip(0, SHADES).cast(pl.Int8))
    return [
        Mark(start, end, f"{'for' if weight > 0 else 'against'} shade-{shade}", f"{weight:+.3f}")
        for start, end, weight, shade in shaded.select("start", "end", "weight", "shade").iter_rows()
        if shade
    ]
