"""From a learner's raw probabilities to ones that hold at the natural prevalence, and from those to a label."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

SMALLEST = 1e-7
EVEN = 0.5


@dataclass(frozen=True)
class Calibration:
    """Platt's scaling for any number of classes. With no offsets it changes nothing."""

    slope: float = 1.0
    offsets: list[float] | None = None
    threshold: float = EVEN  # For the second of two classes.

    @classmethod
    def fit(cls, raw: np.ndarray, labels: np.ndarray) -> "Calibration":
        """`raw` must come from a learner that had not seen these rows."""
        size = raw.shape[1]
        logs, targets = _logs(raw), _softened(labels, size)

        def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
            fitted = log_softmax(parameters[0] * logs + parameters[1:], axis=1)
            excess = np.exp(fitted) - targets
            return -(targets * fitted).sum(), np.array([(excess * logs).sum(), *excess.sum(axis=0)])

        bounds = [(0.01, None)] + [(None, None)] * size  # Never turn the learner's order round.
        slope, *offsets = minimize(loss, [1.0] + [0.0] * size, jac=True, bounds=bounds).x.tolist()
        if size > 2:
            return cls(slope, offsets)
        return cls(slope, offsets, _threshold(cls(slope, offsets).apply(raw)[:, 1], labels))

    def apply(self, raw: np.ndarray) -> np.ndarray:
        return raw if self.offsets is None else softmax(self.slope * _logs(raw) + self.offsets, axis=1)

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        if probabilities.shape[1] == 2:
            return (probabilities[:, 1] > self.threshold).astype(np.int64)
        return probabilities.argmax(axis=1)


def _logs(raw: np.ndarray) -> np.ndarray:
    return np.log(np.clip(raw.astype(np.float64), SMALLEST, 1))


def _softened(labels: np.ndarray, size: int) -> np.ndarray:
    """Platt's targets: a few rows, all right, do not justify certainty."""
    doubt = (1 / (np.bincount(labels, minlength=size) + 2))[labels, None]
    return np.where(np.eye(size, dtype=bool)[labels], 1 - doubt, doubt / (size - 1))


def _threshold(probability: np.ndarray, labels: np.ndarray) -> float:
    """For calibrated probabilities, F1 peaks at half its best value. That is steadier than the best cut itself."""
    ranked = labels[np.argsort(-probability, kind="stable")]
    best_f1 = (2 * ranked.cumsum() / (np.arange(1, len(ranked) + 1) + ranked.sum())).max()
    return float(best_f1 / 2) or EVEN
