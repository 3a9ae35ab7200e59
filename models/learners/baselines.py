"""What any trained model has to beat."""

from pathlib import Path

import numpy as np
import polars as pl

from models.parts import Features, Learner


class Majority(Learner):
    """Always the commonest class."""

    def fit(self, features: Features, labels: np.ndarray, groups: np.ndarray) -> None:
        # A repeated row is counted once, so that oversampling does not hide which class is commonest.
        _, distinct = np.unique(np.column_stack([np.unique(groups, return_inverse=True)[1], labels]), True, axis=0)
        self.shares = np.bincount(labels[distinct], minlength=len(self.classes)) / len(distinct)

    def probabilities(self, features: Features) -> np.ndarray:
        return np.eye(len(self.classes))[np.full(features.shape[0], self.shares.argmax())]

    def save(self, folder: Path) -> None:
        np.savez(folder / "shares.npz", shares=self.shares)

    def load(self, folder: Path) -> None:
        with np.load(folder / "shares.npz") as saved:
            self.shares = saved["shares"]


class RulesAnswer(Majority):
    """What the rules read in the note; the commonest class where that is none of the classes."""

    def probabilities(self, features: pl.DataFrame) -> np.ndarray:
        position = {label: number for number, label in enumerate(self.classes)}
        chosen = [position.get(answer, self.shares.argmax()) for answer in features["rules_label"]]
        return np.eye(len(self.classes))[chosen]
