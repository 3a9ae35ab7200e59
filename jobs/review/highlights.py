"""A letter cut into pieces, some of them marked. The templates escape each piece."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

import polars as pl

from etl.validation.questions import FINDINGS, TREATMENT, VERDICTS
from jobs.review.words import words

# The field that each concept is evidence for.
FIELDS = {
    **{field: field for field in FINDINGS},
    "va": "score",
    **dict.fromkeys(["vka", "doac", "heparin"], "anticoagulant"),
    **dict.fromkeys(["contraindication", "appendage_closure"], "no_anticoagulant_reason"),
    **dict.fromkeys(["class_ia", "class_ib", "class_iii"], "antiarrhythmic"),
    **dict.fromkeys(["has_bled", "bleeding_score"], "bleeding_risk_documented"),
    "ablation": "ablation_offered",
    "coronary_event": "recent_coronary_event",
}
# Where a field has no words of its own: the fields whose marks show it.
SHOWN_BY = {
    **dict.fromkeys([*TREATMENT, *VERDICTS], "anticoagulant"),
    **dict.fromkeys(["af_type", "af_subtype", "af_postoperative", "admitted_for_af", "coding"], "af"),
    "no_anticoagulant_reason": "no_anticoagulant_reason anticoagulant",
    "gap_needless_antiplatelet": "antiplatelet",
    **dict.fromkeys(["antiarrhythmic", "antiarrhythmic_before"], "antiarrhythmic class_ic"),
    **dict.fromkeys(["clopidogrel", "prasugrel", "ticagrelor"], "antiplatelet"),
    "ablation_declined": "ablation_offered",
    "creatinine_measured": "creatinine",
    "stated_va": "score",
}
DRUG_FIELDS = "anticoagulant antiplatelet antiarrhythmic class_ic"
# A finding opens at the first of these marks that it has.
CHANGED, DRUG_LIST, COUNTED, NOT_COUNTED, NO_BETTER_PLACE = range(5)
SHADES = 4


class Mark(NamedTuple):
    start: int
    end: int
    style: str
    title: str
    fields: str = ""
    doubt: str = ""  # Why it does not count.
    rank: int = COUNTED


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
        innermost_first = sorted(active, key=lambda mark: mark.end - mark.start)
        result.append(Piece(text[start:end], innermost_first, bool(active) and innermost_first[0].end == end))
    return result


def evidence_marks(mentions: pl.DataFrame) -> list[Mark]:
    return [mark_of(mention) for mention in mentions.filter(pl.col("concept").is_in(list(FIELDS))).to_dicts()]


def mark_of(mention: dict[str, Any]) -> Mark:
    field, why = FIELDS[mention["concept"]], why_not_counted(mention)
    doubt = words().text["doubts"].get(why, why.replace("_", " "))
    cue = mention["cue"] and f"“{mention['cue']}”"
    title = " · ".join(filter(None, [words().title(field), doubt, cue]))
    style = field if field in ("af", "score", "anticoagulant") else "factor"
    return Mark(mention["start"], mention["end"], style, title, field, doubt, NOT_COUNTED if doubt else COUNTED)


def why_not_counted(mention: dict[str, Any]) -> str:
    if mention["subject"] != "patient":
        return "someone_else"
    if mention["concept"] == "heparin":
        return "heparin"
    if FIELDS[mention["concept"]] == "score" and mention["value"] is None:
        return "no_value"
    state = mention["status"] or mention["presence"]
    return "" if state in ("active", "done", "present") else state


def weight_marks(weighed: pl.DataFrame, heaviest: float) -> list[Mark]:
    """The darker, the more a word weighs, for the model's answer or against it."""
    size = pl.col("weight").abs()
    shaded = weighed.with_columns(shade=(SHADES * (size / heaviest).sqrt()).round().clip(0, SHADES).cast(pl.Int8))
    return [
        Mark(start, end, f"{'for' if weight > 0 else 'against'} shade-{shade}", f"{weight:+.3f}")
        for start, end, weight, shade in shaded.select("start", "end", "weight", "shade").iter_rows()
        if shade
    ]
