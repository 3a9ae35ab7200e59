"""Narrowing a table of words for trees, which get both quicker and better without the many that say nothing."""

import numpy as np
from scipy import sparse

from models.parts import Features

MOST_COLUMNS = 1000


def telling_columns(features: Features, labels: np.ndarray) -> np.ndarray:
    """Of a sparse table, the columns whose presence says most about the label. Of a dense one, all."""
    from sklearn.feature_selection import chi2

    if not sparse.issparse(features):
        return np.arange(features.shape[1])
    scores, _ = chi2((features != 0).astype(np.float32), labels)
    return np.sort(np.argsort(-np.nan_to_num(scores), kind="stable")[:MOST_COLUMNS])
