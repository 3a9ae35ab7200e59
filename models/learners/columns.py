"""Narrowing a table of words for trees, which get both quicker and better without the many that say nothing."""

import numpy as np
from scipy import sparse

from models.parts import Features

MOST_COLUMNS = 1000


def telling_columns(features: Features, labels: np.ndarray) -> np.ndarray:
    """Of a sparse table, the columns whose presence says most about the label, by chi-squared.

    Of a dense one, all.
    """
    if not sparse.issparse(features):
        return np.arange(features.shape[1])
    present = sparse.csr_matrix(
        ((features.data != 0).astype(np.float32), features.indices, features.indptr), features.shape
    )
    in_class = labels[:, None] == np.unique(labels)
    observed = (present.T @ in_class.astype(np.float32)).astype(np.float64)
    expected = observed.sum(axis=1, keepdims=True) * in_class.mean(axis=0)
    with np.errstate(invalid="ignore"):
        scores = ((observed - expected) ** 2 / expected).sum(axis=1)
    return np.sort(np.argsort(-np.nan_to_num(scores), kind="stable")[:MOST_COLUMNS])
