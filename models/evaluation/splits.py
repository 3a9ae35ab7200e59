"""Ways to split rows into training and test sets. No split separates the rows of one group."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components


class Split(NamedTuple):
    train: np.ndarray
    test: np.ndarray


def split_off(is_test: np.ndarray) -> Split:
    return Split(np.flatnonzero(~is_test), np.flatnonzero(is_test))


def linked_groups(first: pl.Series, second: pl.Series) -> pl.Series:
    """Rows that share either key, also by way of other rows, all get the smallest of their `first` keys."""
    rows = len(first)
    ends = first.rank("dense").to_numpy() - 1, second.rank("dense").to_numpy() - 1 + rows
    _, component = connected_components(coo_array((np.ones(rows), ends), shape=(2 * rows, 2 * rows)), directed=False)
    return first.to_frame("key").select(pl.col("key").min().over(pl.Series(component[ends[0]]))).to_series()


def _by_group(labels: np.ndarray, groups: np.ndarray, seed: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows, and their groups: shuffled within strata, a group's stratum being its rarest label."""
    rows = pl.DataFrame({"label": labels, "group": groups})
    shuffled = (
        rows.with_columns(size=pl.len().over("label"))
        .group_by("group")
        .agg(stratum=pl.col("label").sort_by("size", "label").first())
        .sort("stratum", pl.col("group").hash(seed))
    )
    return rows, shuffled


def _per_row(rows: pl.DataFrame, groups: pl.DataFrame, value: pl.Expr) -> np.ndarray:
    return rows.join(groups.select("group", value=value), on="group", maintain_order="left")["value"].to_numpy()


def k_folds(labels: np.ndarray, groups: np.ndarray, folds: int, seed: int = 0) -> list[Split]:
    """Stratified folds; fewer than asked for where there are fewer groups."""
    # scikit-learn's StratifiedGroupKFold loops over groups in Python, which takes longer than training does.
    fold = _per_row(*_by_group(labels, groups, seed), pl.int_range(pl.len()) % folds)
    return [split_off(fold == number) for number in np.unique(fold)]


def hold_out(labels: np.ndarray, groups: np.ndarray, share: float, seed: int = 0) -> Split:
    """A stratified split that leaves each class in the training set.

    Groups are ordered by a hash, so nearly the same ones are held out when data is added. That leaves patients
    whom neither an old model nor a new one has seen.
    """
    held = (pl.len() * share).round().clip(lower_bound=1).clip(upper_bound=pl.len() - 1)
    return split_off(_per_row(*_by_group(labels, groups, seed), (pl.int_range(pl.len()) < held).over("stratum")))


def leave_one_out(groups: np.ndarray) -> list[Split]:
    return [split_off(groups == group) for group in np.unique(groups)]


def unseen_by(train: np.ndarray, groups: np.ndarray) -> Split:
    """Test on every row whose group has no row in `train`."""
    return Split(train, np.flatnonzero(~np.isin(groups, groups[train])))


def by_date(dates: np.ndarray, groups: np.ndarray, share: float) -> Split:
    """Test on the latest `share` of rows, less those of groups that were seen earlier."""
    last_trained = np.sort(dates)[int((len(dates) - 1) * (1 - share))]
    return unseen_by(np.flatnonzero(dates <= last_trained), groups)


def _rows_of_each_class(labels: np.ndarray) -> list[np.ndarray]:
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def oversampled(labels: np.ndarray, seed: int = 0) -> np.ndarray:
    """Every row, and repeats that make each class as large as the largest."""
    random, classes = np.random.default_rng(seed), _rows_of_each_class(labels)
    size = max(map(len, classes))
    return np.sort(np.concatenate([np.resize(random.permutation(rows), size) for rows in classes]))


def undersampled(labels: np.ndarray, seed: int = 0) -> np.ndarray:
    """As many rows of each class as the smallest has."""
    random, classes = np.random.default_rng(seed), _rows_of_each_class(labels)
    size = min(map(len, classes))
    return np.sort(np.concatenate([random.permutation(rows)[:size] for rows in classes]))
