"""A random forest. scikit-learn saves trees only as pickles, so they are kept as arrays and walked here."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from models.learners.columns import telling_columns
from models.parts import Features, Learner

TREES = 200
MOST_ROWS_A_TREE = 4000  # Between them the trees still see every row, and deeper trees only learn the noise.
ROWS_AT_ONCE = 256
LEAF = -1


class Forest(Learner):
    calibrated = True

    def estimator(self) -> Any:
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(TREES, min_samples_leaf=2, n_jobs=-1, random_state=self.options.seed)

    def fit(self, features: Features, labels: np.ndarray, groups: np.ndarray) -> None:
        columns = telling_columns(features, labels)
        rows_a_tree = MOST_ROWS_A_TREE if len(labels) > MOST_ROWS_A_TREE else None
        fitted = self.estimator().set_params(max_samples=rows_a_tree).fit(features[:, columns], labels)
        trees = [estimator.tree_ for estimator in fitted.estimators_]
        # The nodes of all trees, end to end. A child's number counts from its tree's root.
        self.nodes = {
            name: np.concatenate([getattr(tree, name) for tree in trees])
            for name in ("children_left", "children_right", "feature", "threshold")
        }
        self.nodes["columns"] = columns
        self.nodes["roots"] = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
        self.nodes["shares"] = np.zeros((len(self.nodes["feature"]), len(self.classes)))
        self.nodes["shares"][:, fitted.classes_] = np.concatenate([tree.value[:, 0] for tree in trees])

    def _steps(self, features: Features) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Each step down every tree: the rows, the nodes that they leave, and those that they reach."""
        nodes, features = self.nodes, features[:, self.nodes["columns"]]
        for start in range(0, features.shape[0], ROWS_AT_ONCE):
            block = features[start : start + ROWS_AT_ONCE]
            block = (block.toarray() if sparse.issparse(block) else block).astype(np.float32, copy=False)
            row = np.repeat(np.arange(len(block)), len(nodes["roots"]))
            node = root = np.tile(nodes["roots"], len(block))
            while (inner := nodes["children_left"][node] != LEAF).any():
                row, root, parent = row[inner], root[inner], node[inner]
                left = block[row, nodes["feature"][parent]] <= nodes["threshold"][parent]
                node = root + np.where(left, nodes["children_left"][parent], nodes["children_right"][parent])
                yield start + row, parent, node

    def probabilities(self, features: Features) -> np.ndarray:
        nodes, is_leaf = self.nodes, self.nodes["children_left"] == LEAF
        stumps = nodes["roots"][is_leaf[nodes["roots"]]]
        shares = np.tile(nodes["shares"][stumps].sum(axis=0), (features.shape[0], 1))
        for row, _, node in self._steps(features):
            arrived = is_leaf[node]
            np.add.at(shares, row[arrived], nodes["shares"][node[arrived]])
        return shares / len(nodes["roots"])

    def contributions(self, features: Features, label: int) -> np.ndarray:
        """To the label's probability: each split's change goes to the feature that decided it."""
        nodes, parts = self.nodes, np.zeros(features.shape)
        shares = nodes["shares"][:, label] / len(nodes["roots"])
        for row, parent, node in self._steps(features):
            np.add.at(parts, (row, nodes["columns"][nodes["feature"][parent]]), shares[node] - shares[parent])
        return parts

    def save(self, folder: Path) -> None:
        np.savez_compressed(folder / "trees.npz", allow_pickle=False, **self.nodes)

    def load(self, folder: Path) -> None:
        with np.load(folder / "trees.npz") as saved:
            self.nodes = dict(saved)
