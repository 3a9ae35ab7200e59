"""What any trained model has to beat."""

from pathlib import Path

import numpy as np
import polars as pl

from models.parts import Features, Learner


class Majority(Learner):
    """Always the commonest class."""

    def fit(self, features: Features, labels: np.ndarray, groups: np.ndarray) -> None:
        self.shares = np.bincount(labels, minlength=len(self.classes)) / len(labels)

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
        return np.eye(len(self.classes))[np.array(chosen, np.int64)]
