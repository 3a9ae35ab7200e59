"""A linear support vector machine: scikit-learn's `LinearSVC`, solved in a way that suits the rules' findings.

Those are a few columns that far outweigh the terms and move together, so liblinear needs over a hundred passes, on a
copy of three times the features' size. With the heaviest columns made uncorrelated, L-BFGS needs far less of both.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg, sparse
from scipy.optimize import minimize

from models.parts import Features

HEAVY_COLUMNS = 200
CURVATURE = 0.1  # A guess at what the rows within the margin add. It changes the speed, and not the answer.
TOLERANCE = 1e-5  # Of the loss, as a share.


@dataclass
class SquaredHinge:
    """Each class against the rest. The weights and the offset have an L2 penalty."""

    C: float

    def fit(self, features: Features, labels: np.ndarray) -> Self:
        features, self.classes_ = sparse.csr_matrix(features), np.unique(labels)
        heavy, whitening = self._whitening(features)

        def weights_of(point: np.ndarray) -> np.ndarray:
            weights = point.copy()
            weights[heavy] = whitening @ point[heavy]
            return weights

        def loss(point: np.ndarray, sides: np.ndarray) -> tuple[float, np.ndarray]:
            weights = weights_of(point)
            shortfall = (1 - sides * (features @ weights[:-1].astype(features.dtype) + weights[-1])).clip(min=0)
            pull = 2 * self.C * sides * shortfall
            slope = weights - np.append(features.T @ pull.astype(features.dtype), pull.sum())
            slope[heavy] = whitening.T @ slope[heavy]
            return weights @ weights / 2 + self.C * shortfall @ shortfall, slope

        def solve(label: int) -> np.ndarray:
            start, sides = np.zeros(features.shape[1] + 1), np.where(labels == label, 1.0, -1.0)
            return weights_of(minimize(loss, start, (sides,), "L-BFGS-B", jac=True, options={"ftol": TOLERANCE}).x)

        solved = np.array([solve(label) for label in (self.classes_[1:] if len(self.classes_) == 2 else self.classes_)])
        self.coef_, self.intercept_ = solved[:, :-1], solved[:, -1]
        return self

    def _whitening(self, features: sparse.csr_matrix) -> tuple[np.ndarray, np.ndarray]:
        """The places of the heaviest weights and of the offset, and the matrix that makes those uncorrelated."""
        rows, columns = features.shape
        heavy = np.argsort(-(abs(features).T @ np.ones(rows, features.dtype)), kind="stable")[:HEAVY_COLUMNS]
        block = np.column_stack([features[:, heavy].toarray(), np.ones(rows)])
        curvature = np.eye(len(heavy) + 1) + CURVATURE * self.C * (block.T @ block)
        return np.append(heavy, columns), linalg.inv(linalg.cholesky(curvature))
