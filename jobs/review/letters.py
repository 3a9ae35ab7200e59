"""A stay's letters, marked with the rules' evidence or with the weights of a model."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from etl.errors import UserError
from etl.keys import workspace_key
from etl.text.rules import LANGUAGES, load_rules
from etl.workspace import Workspace
from jobs.review.desk import Desk
from jobs.review.findings import Finding
from jobs.review.highlights import (
    CHANGED,
    DRUG_FIELDS,
    DRUG_LIST,
    NO_BETTER_PLACE,
    SHOWN_BY,
    Mark,
    Piece,
    evidence_marks,
    pieces,
    weight_marks,
)
from jobs.review.night import Stay
from jobs.review.passages import drug_passage, hashed_passages
from jobs.review.words import say
from models.nightly import ModelInUse, in_use
from models.store import read_options

LISTED_WEIGHTS = 8


@dataclass(frozen=True)
class Letter:
    note: dict[str, Any]
    marks: list[Mark] = field(default_factory=list)
    label: str = ""  # The model's answer, which its weights are for or against.
    weights: list[tuple[str, float]] = field(default_factory=list)

    @property
    def pieces(self) -> list[Piece]:
        return pieces(self.note["text"], self.marks)


def with_evidence(desk: Desk, stay: Stay, letters: pl.DataFrame) -> list[Letter]:
    if letters.is_empty():
        return []
    mentions = desk.snapshot.mentions(letters.select("part", "text_hash").unique())
    from_record = [name for name in ("age", "sex") if stay[f"record_{name}"] is not None]
    mentions = mentions.filter(~pl.col("concept").is_in(from_record))
    return [
        Letter(note, evidence_marks(mentions.filter(text_hash=note["text_hash"])) + drug_list_marks(desk, note))
        for note in letters.to_dicts()
    ]


def drug_list_marks(desk: Desk, note: dict[str, Any]) -> list[Mark]:
    """A drug that is missing has no mention, so the reviewer is taken to where it should be."""
    language = note["letter_language"] if note["letter_language"] in LANGUAGES else note["language"]
    with suppress(UserError):  # The run reports a faulty rule file. Reviewing can go on without it.
        if found := drug_passage(note["text"], load_rules(language, desk.workspace.rules)):
            is_list = found[0] == "discharge_drugs"
            return [Mark(*found[1], "place", "", DRUG_FIELDS, rank=DRUG_LIST if is_list else NO_BETTER_PLACE)]
    return []


def mark_changes(desk: Desk, letters: list[Letter], lapsed: list[Finding]) -> str:
    """Marks the passages that are new since the oldest of these decisions, and says how much has changed."""
    first = min((each.decision for each in lapsed if each.decision), key=lambda decision: decision["id"])
    seen = set(desk.reviews.passages_seen(first["source"], first["stay_id"], first["letters_hash"]))
    if not seen:
        is_new = [letter.note["delivered_hash"][:16] not in first["letters_hash"] for letter in letters]
        numbers = ", ".join(str(number) for number, new in enumerate(is_new, 1) if new)
        return say("letters_new", numbers=numbers) if numbers else say("letter_gone")
    key, fields = workspace_key(desk.workspace), " ".join(SHOWN_BY.get(each.field, each.field) for each in lapsed)
    present = set[str]()
    for letter in letters:
        passages = hashed_passages(letter.note["text"], key)
        present.update(passages.values())
        new = [span for span, passage in passages.items() if passage not in seen]
        letter.marks.extend(Mark(*span, "changed", say("changed_mark"), fields, rank=CHANGED) for span in new)
    return say("passages_changed", new=len(present - seen), gone=len(seen - present))


def explainable_models(workspace: Workspace, letters: pl.DataFrame) -> dict[str, ModelInUse]:
    try:
        models = in_use(workspace)
    except UserError:  # The run reports a damaged model. Reviewing can go on without it.
        return {}
    return {
        model.name: model
        for model in models
        if model.language in letters["letter_language"] and read_options(model.folder).representation == "tfidf"
    }


def with_weights(workspace: Workspace, letters: pl.DataFrame, model: ModelInUse) -> list[Letter]:
    from models.explain.exact import explain_note

    explained = []
    for note in letters.to_dicts():
        explanation = explain_note(model.folder, note["text"], workspace.rules)
        if explanation is None:
            raise UserError(f"The model {model.name} has no exact contributions. Use `afqi explain {model.name}`.")
        weights = sorted((explanation.totals() | explanation.other).items(), key=lambda pair: -abs(pair[1]))
        marks = weight_marks(explanation.words(), max((abs(weight) for _, weight in weights), default=0) or 1)
        explained.append(Letter(note, marks, explanation.label, weights[:LISTED_WEIGHTS]))
    return explained
