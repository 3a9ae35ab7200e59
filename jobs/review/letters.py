"""A stay's letters, marked with the rules' evidence or with the weights of a model."""

from dataclasses import dataclass, field
from typing import Any

import polars as pl

from etl.errors import UserError
from etl.workspace import Workspace
from jobs.review.desk import Desk
from jobs.review.highlights import Mark, Piece, evidence_marks, pieces, weight_marks
from jobs.review.night import Stay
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
    return [Letter(note, evidence_marks(mentions.filter(text_hash=note["text_hash"]))) for note in letters.to_dicts()]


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
