"""A model's figures on labelled examples that it has not seen, beside the rules' and the majority class's."""

from datetime import date
from typing import Any

import numpy as np
import polars as pl

from models.evaluation.metrics import f1_by_slice, measure
from models.model import Model, positions

LENGTHS = {0: "under 250 words", 250: "250 to 511 words", 512: "512 to 999 words", 1000: "1,000 words or more"}
NO_ANSWER = "(no answer)"
TOP_FEATURES = 12
ROWS_FOR_TOP_FEATURES = 100


def by_length(examples: pl.DataFrame) -> pl.Series:
    words = examples["text"].str.count_matches(r"\S+").to_numpy()
    names = pl.Series(list(LENGTHS.values()), dtype=pl.Enum(list(LENGTHS.values())))
    return names.gather(np.searchsorted(list(LENGTHS), words, side="right") - 1)


def assess(model: Model, examples: pl.DataFrame, majority: str, trained_until: date | None) -> dict[str, Any]:
    probabilities = model.probabilities(examples)
    answers = {"model": pl.Series(model.classes).gather(model.calibration.decide(probabilities))}
    if examples["rules_label"].is_not_null().any():
        answers["rules"] = examples["rules_label"].fill_null(NO_ANSWER)
    answers["majority"] = pl.repeat(majority, len(examples), eager=True)

    others = set(pl.concat([examples["label"], *answers.values()])) - set(model.classes)
    classes = model.classes + sorted(others)
    probabilities = np.pad(probabilities, ((0, 0), (0, len(others))))
    truth, groups = positions(examples["label"], classes), examples["group"].to_numpy()
    predicted = {name: positions(labels, classes) for name, labels in answers.items()}

    def sliced(slices: pl.Series) -> list[dict[str, Any]]:
        names = slices.unique().sort(nulls_last=True).cast(pl.String).fill_null("unknown").unique(maintain_order=True)
        place = positions(slices.cast(pl.String).fill_null("unknown"), names.to_list())
        f1 = {name: f1_by_slice(len(classes), truth, labels, place, groups) for name, labels in predicted.items()}
        return [
            {"slice": name, "examples": int((place == at).sum()), "f1": {reader: f1[reader][at] for reader in f1}}
            for at, name in enumerate(names)
        ]

    dimensions = {"department": examples["department"], "length": by_length(examples)}
    if trained_until:
        periods = {False: f"up to {trained_until}, like the training notes", True: "later"}
        dimensions["date"] = (examples["date"] > trained_until).replace_strict(periods, return_dtype=pl.String)
    return {
        "readers": {
            name: measure(classes, truth, labels, probabilities if name == "model" else None, groups)
            for name, labels in predicted.items()
        },
        "slices": {name: sliced(slices) for name, slices in dimensions.items() if slices.is_not_null().any()},
    }


def wrong_answers(model: Model, examples: pl.DataFrame) -> pl.DataFrame:
    """The surest first, as those are the likeliest to be wrong labels."""
    answers = model.predict(examples).select("probability", answer="label")
    cases = examples.hstack(answers).select(
        "note_id", "patient_id", "label", "answer", "probability", rules="rules_label"
    )
    return cases.filter(pl.col("answer") != pl.col("label")).sort("probability", descending=True)


def top_features(model: Model, examples: pl.DataFrame) -> dict[str, list[str]]:
    """For each class, the features that push its own notes towards it most, by their presence."""
    names, top = model.representation.feature_names(), {}
    for label, name in enumerate(model.classes if names else []):
        features = model.features(examples.filter(label=name).head(ROWS_FOR_TOP_FEATURES))
        if (parts := model.learner.contributions(features, label)) is not None:
            push = np.asarray((features != 0).multiply(parts).sum(axis=0)).ravel()
            top[name] = [names[at] for at in np.argsort(-push, kind="stable")[:TOP_FEATURES] if push[at] > 0]
    return top
