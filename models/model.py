"""A model: a representation, a learner and the calibration of what the learner says."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from models.calibration import Calibration
from models.catalogue import new_learner, new_representation
from models.evaluation.splits import k_folds, oversampled, undersampled
from models.options import Options
from models.parts import Features, Learner, Representation

CALIBRATION_FOLDS = 5
ENOUGH_TO_CALIBRATE = 100  # Rows of the rarest class.
PREDICTION_BATCH = 4000


@dataclass(frozen=True)
class Model:
    options: Options
    classes: list[str]
    representation: Representation
    learner: Learner
    calibration: Calibration

    @classmethod
    def fit(cls, options: Options, examples: pl.DataFrame) -> "Model":
        classes, labels = encode(examples["label"])
        representation = new_representation(options)
        features = representation.prepare(examples)
        representation.fit(features)
        features = representation.transform(features)
        learner, calibration = fit_learner(options, classes, features, labels, examples["group"].to_numpy())
        return cls(options, classes, representation, learner, calibration)

    def features(self, examples: pl.DataFrame) -> Features:
        return self.representation.transform(self.representation.prepare(examples))

    def probabilities(self, examples: pl.DataFrame) -> np.ndarray:
        """Rows by classes."""
        raw = [self.learner.probabilities(self.features(batch)) for batch in examples.iter_slices(PREDICTION_BATCH)]
        return self.calibration.apply(np.concatenate([np.empty((0, len(self.classes))), *raw]))

    def predict(self, examples: pl.DataFrame) -> pl.DataFrame:
        """`note_id`, `label`, and the `probability` of that label."""
        probabilities = self.probabilities(examples)
        chosen = self.calibration.decide(probabilities)
        return examples.select(
            "note_id",
            label=pl.Series(self.classes).gather(chosen),
            probability=probabilities[np.arange(len(chosen)), chosen],
        )


def encode(labels: pl.Series) -> tuple[list[str], np.ndarray]:
    """The classes, and each row's position among them. Of two, the one that is sought comes second."""
    classes = labels.unique().sort().to_list()
    if len(classes) == 2 and classes != ["false", "true"]:
        classes.sort(key=lambda label: -(labels == label).sum())
    return classes, positions(labels, classes)


def positions(labels: pl.Series, classes: Sequence[str]) -> np.ndarray:
    return labels.cast(pl.Enum(classes)).to_physical().to_numpy().astype(np.int64)


def fit_learner(
    options: Options, classes: Sequence[str], features: Features, labels: np.ndarray, groups: np.ndarray
) -> tuple[Learner, Calibration]:
    """A paper's recipe may sample the rows. afqi's own tunes and calibrates on rows that are held out in turn."""

    def fitted(rows: np.ndarray) -> Learner:
        learner = new_learner(options, classes)
        learner.fit(features[rows], labels[rows], groups[rows])
        return learner

    learner = fitted(sampled(labels, options))
    if options.follows_paper or not learner.calibrated:
        return learner, Calibration()
    trials, truth = [], np.empty(0, np.int64)
    for train, test in k_folds(labels, groups, CALIBRATION_FOLDS, options.seed):
        if len(np.unique(labels[train])) < 2:
            continue
        trials.append((fitted(train), features[test]))
        truth = np.append(truth, labels[test])
        if np.bincount(truth, minlength=len(classes)).min() >= ENOUGH_TO_CALIBRATE:
            break
    return learner, Calibration.fit(learner.tune(trials, truth), truth) if trials else Calibration()


def sampled(labels: np.ndarray, options: Options) -> np.ndarray:
    """The rows to train on. Only two classes are undersampled: of many, the rarest would leave almost nothing."""
    if options.method.sampling == "oversample":
        return oversampled(labels, options.seed)
    if options.method.sampling == "undersample" and len(np.unique(labels)) == 2:
        return undersampled(labels, options.seed)
    return np.arange(len(labels))
