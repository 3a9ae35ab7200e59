"""Logistic regression and a linear support vector machine. Once fitted, each is a matrix of weights."""

from abc import abstractmethod
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax

from models.learners.svm import SquaredHinge
from models.parts import Features, Learner

UNSEEN_CLASS = -50.0


class Linear(Learner):
    calibrated = True

    @abstractmethod
    def estimator(self) -> Any: ...

    def fit(self, features: Features, labels: np.ndarray, groups: np.ndarray) -> None:
        # Rows get about unit length, so that one penalty suits every representation.
        if sparse.issparse(features):
            length = np.sqrt(np.square(features.data).sum() / features.shape[0])
            centre, scale = np.zeros(features.shape[1]), min(length, 1) or 1
            features = features / scale if scale < 1 else features
        else:
            centre, spread = features.mean(axis=0), features.std(axis=0)
            scale = np.where(spread > 0, spread, 1) * np.sqrt(features.shape[1])
            features = (features - centre) / scale
        fitted = self.estimator().fit(features, labels)
        self.weights = np.zeros((len(self.classes), features.shape[1]))
        self.offsets = np.full(len(self.classes), UNSEEN_CLASS)
        # Two classes come as one score, of the second against the first.
        sides = np.array([[-0.5], [0.5]]) if len(fitted.classes_) == 2 else np.eye(len(fitted.classes_))
        self.weights[fitted.classes_] = sides @ (fitted.coef_ / scale)
        self.offsets[fitted.classes_] = sides @ (fitted.intercept_ - fitted.coef_ @ (centre / scale))

    def probabilities(self, features: Features) -> np.ndarray:
        return softmax(features @ self.weights.T + self.offsets, axis=1)

    def contributions(self, features: Features, label: int) -> np.ndarray:
        """To the label's score less the mean of the others': for two classes, its log odds."""
        rivals = np.delete(self.weights, label, axis=0).mean(axis=0)
        return (features.toarray() if sparse.issparse(features) else features) * (self.weights[label] - rivals)

    def save(self, folder: Path) -> None:
        np.savez(folder / "weights.npz", weights=self.weights, offsets=self.offsets)

    def load(self, folder: Path) -> None:
        with np.load(folder / "weights.npz") as saved:
            self.weights, self.offsets = saved["weights"], saved["offsets"]


class Logistic(Linear):
    def estimator(self) -> Any:
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(
            C=3, tol=1e-3, max_iter=1000, class_weight=None if self.options.follows_paper else "balanced"
        )


class Svm(Linear):
    def estimator(self) -> Any:
        return SquaredHinge(C=0.3)
