"""Trees and a logistic regression together. Trees win where a few words decide, and the regression where many do."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.special import softmax

from models.calibration import Calibration, logs_of
from models.learners.boosting import Boosting
from models.learners.linear import Logistic
from models.options import Options
from models.parts import Features, Learner
from models.store import read_json, write_json

TREE_SHARES = (0.5, 0.25, 0.75, 0.0, 1.0)  # A tie goes to the first.


class Blend(Learner):
    calibrated = True

    def __init__(self, options: Options, classes: Sequence[str]) -> None:
        super().__init__(options, classes)
        self.parts = {"trees": Boosting(options, classes), "regression": Logistic(options, classes)}
        self.tree_share = TREE_SHARES[0]

    def fit(self, features: Features, labels: np.ndarray, groups: np.ndarray) -> None:
        for part in self.parts.values():
            part.fit(features, labels, groups)

    def tune(self, trials: Sequence[tuple[Self, Features]], labels: np.ndarray) -> np.ndarray:
        """Take the share that, once calibrated, gives the true labels the highest likelihood."""
        logs = np.concatenate([trial.logs(features) for trial, features in trials], axis=1)

        def likelihood(tree_share: float) -> float:
            raw = mixed(logs, tree_share)
            return logs_of(Calibration.fit(raw, labels).apply(raw))[np.arange(len(labels)), labels].sum()

        self.tree_share = max(TREE_SHARES, key=likelihood)
        return mixed(logs, self.tree_share)

    def logs(self, features: Features) -> np.ndarray:
        """Parts by rows by classes."""
        return np.stack([logs_of(part.probabilities(features), smallest=1e-30) for part in self.parts.values()])

    def probabilities(self, features: Features) -> np.ndarray:
        return mixed(self.logs(features), self.tree_share)

    def contributions(self, features: Features, label: int) -> np.ndarray:
        return weighted([part.contributions(features, label) for part in self.parts.values()], self.tree_share)

    def settings(self) -> dict[str, Any]:
        return self.parts["trees"].settings() | {"tree_share": self.tree_share}

    def save(self, folder: Path) -> None:
        for name, part in self.parts.items():
            (folder / name).mkdir()
            part.save(folder / name)
        write_json(folder / "blend.json", {"tree_share": self.tree_share})

    def load(self, folder: Path) -> None:
        for name, part in self.parts.items():
            part.load(folder / name)
        self.tree_share = read_json(folder / "blend.json")["tree_share"]


def weighted(of_each_part: Any, tree_share: float) -> np.ndarray:
    trees, regression = of_each_part
    return tree_share * trees + (1 - tree_share) * regression


def mixed(logs: np.ndarray, tree_share: float) -> np.ndarray:
    """Averaged as logarithms, so that each word's contribution stays exact."""
    return softmax(weighted(logs, tree_share), axis=1)
