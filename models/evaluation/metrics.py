"""How good predictions are, with bootstrap intervals. Labels are positions in a list of classes.

Every figure comes from weighted counts, so that a resample costs microseconds. Tests hold them to scikit-learn's.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

RESAMPLES = 1000
CALIBRATION_BINS = 10
OVERALL = ("accuracy", "macro_precision", "macro_recall", "macro_f1", "weighted_f1", "mcc", "roc_auc")
PER_CLASS = ("precision", "recall", "f1")

# {"value": ..., "low": ..., "high": ...}, with None for what is undefined.
Estimate = dict[str, float | None]


def measure(
    classes: Sequence[str],
    truth: np.ndarray,
    predicted: np.ndarray,
    probabilities: np.ndarray | None = None,
    groups: np.ndarray | None = None,
    seed: int = 0,
) -> dict[str, Any]:
    """All figures, ready for JSON. `probabilities` is rows by classes; any scores will do for ROC-AUC."""
    truth, predicted = np.asarray(truth, np.int64), np.asarray(predicted, np.int64)
    scored = [] if probabilities is None else list(probabilities.T)
    areas = [_area_under_roc(scores, truth == label) for label, scores in enumerate(scored)]

    def figures(weights: np.ndarray) -> np.ndarray:
        overall, per_class = _from_confusion(confusion(truth, predicted, len(classes), weights))
        return np.concatenate([overall, [_mean_auc(areas, weights)], per_class.ravel()])

    estimates = iter(bootstrap(figures, np.arange(len(truth)) if groups is None else groups, seed))
    counts = confusion(truth, predicted, len(classes))
    return {
        "examples": len(truth),
        "errors": int((truth != predicted).sum()),
        **{name: next(estimates) for name in OVERALL},
        "classes": {
            label: {"examples": int(row.sum())} | {name: next(estimates) for name in PER_CLASS}
            for label, row in zip(classes, counts, strict=True)
        },
        "confusion": counts.tolist(),
        "calibration": None if probabilities is None else calibration(truth, probabilities),
    }


def bootstrap(figures: Callable[[np.ndarray], np.ndarray], groups: np.ndarray, seed: int = 0) -> list[Estimate]:
    """95% percentile intervals of `figures(weight of each row)`, resampling whole groups."""
    random = np.random.default_rng(seed)
    names, group = np.unique(groups, return_inverse=True)
    size = len(names)
    times_drawn = (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES))
    resampled = np.array([figures(times.astype(np.float64).take(group)) for times in times_drawn])
    estimates: list[Estimate] = []
    for value, draws in zip(figures(np.ones(len(groups))), resampled.T, strict=True):
        if np.isnan(value):
            estimates.append({"value": None, "low": None, "high": None})
        else:
            low, high = np.nanquantile(draws, [0.025, 0.975])
            estimates.append({"value": float(value), "low": float(low), "high": float(high)})
    return estimates


def f1_by_slice(
    size: int, truth: np.ndarray, predicted: np.ndarray, slices: np.ndarray, groups: np.ndarray, macro: bool = False
) -> list[Estimate]:
    """For slices numbered from 0: the F1 of the second of two classes, else the macro F1."""
    return bootstrap(lambda weights: weighted_f1(size, truth, predicted, slices, weights, macro), groups)


def weighted_f1(
    size: int, truth: np.ndarray, predicted: np.ndarray, slices: np.ndarray, weights: np.ndarray, macro: bool
) -> np.ndarray:
    cells = (slices.max() + 1) * size
    right = np.bincount(slices * size + truth, weights * (truth == predicted), cells).reshape(-1, size)
    both = sum(np.bincount(slices * size + side, weights, cells) for side in (truth, predicted))
    both = np.reshape(both, (-1, size))
    with np.errstate(invalid="ignore"):
        f1 = 2 * right / both
        return np.nansum(f1, axis=1) / (both > 0).sum(axis=1) if macro or size != 2 else f1[:, 1]


def confusion(truth: np.ndarray, predicted: np.ndarray, size: int, weights: np.ndarray | None = None) -> np.ndarray:
    """True classes down, predicted classes across."""
    return np.bincount(truth * size + predicted, weights, size * size).reshape(size, size)


def _from_confusion(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    right, actual, claimed, total = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0), counts.sum()
    with np.errstate(invalid="ignore"):
        per_class = np.array([right / claimed, right / actual, 2 * right / (actual + claimed)]).T
    # Means are over the classes that occur or are predicted; there, an undefined figure counts as 0.
    known = np.nan_to_num(per_class)
    spread = np.sqrt((total**2 - claimed @ claimed) * (total**2 - actual @ actual))
    mcc = (right.sum() * total - claimed @ actual) / spread if spread else 0.0
    macro = known[actual + claimed > 0].mean(axis=0)
    return np.array([right.sum() / total, *macro, known[:, 2] @ actual / total, mcc]), per_class


def _area_under_roc(scores: np.ndarray, is_inside: np.ndarray) -> Callable[[np.ndarray], float]:
    """Of one class against the rest, for any weights of the rows. They are sorted once, for all resamples."""
    order = np.argsort(scores)
    inside, outside = order[is_inside[order]], order[~is_inside[order]]
    below, up_to = (np.searchsorted(scores[outside], scores[inside], side) for side in ("left", "right"))

    def area(weights: np.ndarray) -> float:
        own, passed = weights.take(inside), np.append(0, weights.take(outside).cumsum())
        pairs = own.sum() * passed[-1]
        return (own * (passed.take(below) + passed.take(up_to))).sum() / 2 / pairs if pairs else np.nan

    return area


def _mean_auc(areas: Sequence[Callable[[np.ndarray], float]], weights: np.ndarray) -> float:
    """Over the classes that occur."""
    known = [value for area in areas if not np.isnan(value := area(weights))]
    return sum(known) / len(known) if known else np.nan


def calibration(truth: np.ndarray, probabilities: np.ndarray) -> dict[str, Any]:
    """Stated against observed chances: of the second of two classes, else of the likeliest class."""
    size = probabilities.shape[1]
    judged = np.ones(len(truth), int) if size == 2 else probabilities.argmax(axis=1)
    stated, happened = probabilities[np.arange(len(truth)), judged], truth == judged
    place = np.clip((stated * CALIBRATION_BINS).astype(int), 0, CALIBRATION_BINS - 1)
    bins = [
        {"examples": int(rows.sum()), "stated": float(stated[rows].mean()), "observed": float(happened[rows].mean())}
        for rows in (place == number for number in np.unique(place))
    ]
    squared_error = ((probabilities - np.eye(size)[truth]) ** 2).sum(axis=1).mean()
    return {
        "brier": float(squared_error / 2 if size == 2 else squared_error),
        "expected_error": sum(b["examples"] * abs(b["stated"] - b["observed"]) for b in bins) / len(truth),
        "bins": bins,
    }


def show(estimate: Estimate) -> str:
    """`0.912 (0.88 to 0.94)`, or a dash."""
    if estimate["value"] is None:
        return "-"
    return f"{estimate['value']:.3f} ({estimate['low']:.2f} to {estimate['high']:.2f})"
