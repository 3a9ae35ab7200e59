"""The two kinds of part that make a model.

A representation reads *examples*, a frame with one row a note:

    note_id, text
    findings      struct: the rules' row for this note
    mentions      list of structs: the rules' mentions, with `concept`, `start`, `end`, `section`, ...
    rules_label   the rules' answer to the task; null where they have none

Labelled examples also have `label` (text), `source`, `patient_id`, `date`, `department` and `group`, a number
shared by rows that a split must keep together. Parts never read those: they are missing at prediction.

Parts save JSON, npz or safetensors, never a pickle.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import polars as pl

from models.options import Options

# One row an example, and `features[array_of_row_numbers]` picks rows: a sparse matrix, an array or a frame.
Features = Any


class Representation:
    """Turns examples into features. This base hands them on as they are."""

    def __init__(self, options: Options) -> None:
        self.options = options

    def check(self) -> None:
        """Refuse, before any training starts, options that cannot work."""

    def prepare(self, examples: pl.DataFrame) -> Features:
        """The work that learns nothing from other examples, and so is done once for all folds."""
        return examples

    def share(self, prepared: Features) -> Features:
        """More such work, which pays only where there are several folds. It changes no result."""
        return prepared

    def fit(self, prepared: Features) -> None:
        """Learn from training rows, which another instance may have prepared."""

    def transform(self, prepared: Features) -> Features:
        return prepared

    def feature_names(self) -> list[str]:
        """Empty where columns mean nothing to a reader."""
        return []

    def save(self, folder: Path) -> None:
        """Write into an empty folder."""

    def load(self, folder: Path) -> None:
        """Become what was saved."""


class Learner(ABC):
    """Turns features into a probability for each class. Labels are positions in `classes`."""

    # Whether it is quick enough to fit a few more times, to calibrate on rows that it has not seen.
    calibrated: ClassVar[bool] = False

    def __init__(self, options: Options, classes: Sequence[str]) -> None:
        self.options = options
        self.classes = list(classes)

    def check(self) -> None:  # noqa: B027
        """Refuse, before any training starts, options that cannot work."""

    @abstractmethod
    def fit(self, features: Features, labels: np.ndarray, groups: np.ndarray) -> None:
        """A class may be missing from `labels`. Any split made here keeps each of `groups` together."""

    def tune(self, trials: Sequence[tuple[Self, Features]], labels: np.ndarray) -> np.ndarray:
        """Settle what needs unseen rows, and return their probabilities.

        A trial is this learner as fitted without some rows, and those rows. `labels` are theirs, end to end.
        """
        return np.concatenate([trial.probabilities(features) for trial, features in trials])

    @abstractmethod
    def probabilities(self, features: Features) -> np.ndarray:
        """Rows by classes; each row sums to 1."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write into an empty folder."""

    @abstractmethod
    def load(self, folder: Path) -> None:
        """Become what was saved."""

    def contributions(self, features: Features, label: int) -> np.ndarray | None:
        """Rows by features: parts that add up, with a constant, to the raw score for `label`. None if not exact."""
        return None

    def settings(self) -> dict[str, Any]:
        """What fitting chose, for the model's card."""
        return {}
