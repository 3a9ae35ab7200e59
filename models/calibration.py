"""From a learner's raw probabilities to ones that hold at the natural prevalence, and from those to a label."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from models.evaluation.metrics import weighted_f1

SMALLEST = 1e-7
EVEN = 0.5
FAVOURS = (0, 0.25, 0.5, 0.75)  # Powers of a class's rarity.


@dataclass(frozen=True)
class Calibration:
    """Platt's scaling for any number of classes. With no offsets it changes nothing."""

    slope: float = 1.0
    offsets: list[float] | None = None
    threshold: float = EVEN  # For the second of two classes.
    weights: list[float] | None = None  # For each of more than two, when choosing a label.

    @classmethod
    def fit(cls, raw: np.ndarray, labels: np.ndarray) -> "Calibration":
        """`raw` must come from a learner that had not seen these rows."""
        size = raw.shape[1]
        logs, targets = logs_of(raw), _softened(labels, size)

        def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
            fitted = log_softmax(parameters[0] * logs + parameters[1:], axis=1)
            excess = np.exp(fitted) - targets
            return -(targets * fitted).sum(), np.array([(excess * logs).sum(), *excess.sum(axis=0)])

        bounds = [(0.01, None)] + [(None, None)] * size  # Never turn the learner's order round.
        slope, *offsets = minimize(loss, [1.0] + [0.0] * size, jac=True, bounds=bounds).x.tolist()
        probabilities = cls(slope, offsets).apply(raw)
        if size > 2:
            return cls(slope, offsets, weights=_weights(probabilities, labels))
        return cls(slope, offsets, _threshold(probabilities[:, 1], labels))

    def apply(self, raw: np.ndarray) -> np.ndarray:
        return raw if self.offsets is None else softmax(self.slope * logs_of(raw) + self.offsets, axis=1)

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        if probabilities.shape[1] == 2:
            return (probabilities[:, 1] > self.threshold).astype(np.int64)
        return (probabilities * (self.weights or 1)).argmax(axis=1)


def logs_of(raw: np.ndarray, smallest: float = SMALLEST) -> np.ndarray:
    return np.log(np.clip(raw.astype(np.float64), smallest, 1))


def _softened(labels: np.ndarray, size: int) -> np.ndarray:
    """Platt's targets: a few rows, all right, do not justify certainty."""
    doubt = (1 / (np.bincount(labels, minlength=size) + 2))[labels, None]
    return np.where(np.eye(size, dtype=bool)[labels], 1 - doubt, doubt / (size - 1))


def _threshold(probability: np.ndarray, labels: np.ndarray) -> float:
    """For calibrated probabilities, F1 peaks at half its best value. That is steadier than the best cut itself."""
    ranked = labels[np.argsort(-probability, kind="stable")]
    best_f1 = (2 * ranked.cumsum() / (np.arange(1, len(ranked) + 1) + ranked.sum())).max()
    return float(best_f1 / 2) or EVEN


def _weights(probabilities: np.ndarray, labels: np.ndarray) -> list[float]:
    """The likeliest class is seldom a rare one, which costs macro F1. Favour rare ones as far as that pays."""
    size = probabilities.shape[1]
    rarity = 1 / np.bincount(labels, minlength=size).clip(min=1)

    def macro_f1(weights: np.ndarray) -> float:
        chosen = (probabilities * weights).argmax(axis=1)
        return weighted_f1(size, labels, chosen, 0 * labels, np.ones(len(labels)), macro=True)[0]

    return max((rarity**favour for favour in FAVOURS), key=macro_f1).tolist()
