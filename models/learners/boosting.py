"""XGBoost, on sparse or dense tables. A sparse zero and a dense NaN both mean "missing" to it."""

import warnings
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import xgboost
from scipy import sparse

from models.evaluation.splits import hold_out, k_folds
from models.learners.columns import telling_columns
from models.parts import Features, Learner
from models.store import read_json, write_json

DEFAULTS = {
    "n_estimators": 150,
    "learning_rate": 0.08,
    "max_depth": 4,
    "subsample": 0.8,
    "colsample_bytree": 0.5,
    "min_child_weight": 0.5,  # The usual 1 cannot give a rare class a leaf of its own.
}
PUBLISHED_SPACE = {
    "max_depth": [1, 2, 3, 4, 5, 6],
    "n_estimators": [150, 200, 300],
    "learning_rate": [0.01, 0.02, 0.03, 0.04, 0.05],
    "gamma": [1, 2, 3],
    "subsample": [0.6, 0.8, 1.0],
}
BINS = 32  # Of a feature's values. Time goes with their number, and the usual 256 add nothing here.
SEARCH_CANDIDATES = 9
SEARCH_FOLDS = 5
STOPPING_SHARE = 0.15
PATIENCE = 20
FEWEST_ROWS_IN_LEAF = 4  # With two classes and XGBoost's usual min_child_weight. A rarer term can split nothing.
CELLS_WORTH_THREADS = 200_000
PREDICTING = Lock()  # Threads share a booster, which fails if one sets a parameter while another predicts.


class Boosting(Learner):
    calibrated = True

    def fit(self, features: Features, labels: np.ndarray, groups: np.ndarray) -> None:
        self.present, labels = np.unique(labels, return_inverse=True)
        if sparse.issparse(features) and self.options.method.halving_search:
            rows = features.getnnz(axis=0)
            self.columns = np.flatnonzero(rows >= min(FEWEST_ROWS_IN_LEAF, rows.max()))
        else:
            self.columns = telling_columns(features, labels)
        features = features[:, self.columns]
        self.bounds = _bounds(features)
        estimator = xgboost.XGBClassifier(max_bin=BINS, random_state=self.options.seed, n_jobs=_threads(features))
        self.chosen: dict[str, Any] = {}
        if not self.options.method.halving_search:
            self.chosen = DEFAULTS | {"learning_rate": self.options.learning_rate or DEFAULTS["learning_rate"]}
        estimator.set_params(**self.chosen)
        if self.options.method.halving_search or self.options.search_trials:
            self.booster = self._search(estimator, features, labels, groups)
        else:
            self.booster = estimator.fit(features, labels).get_booster()

    def _search(self, estimator: Any, features: Features, labels: np.ndarray, groups: np.ndarray) -> xgboost.Booster:
        """The published halving search, with early stopping on rows that the search does not use."""
        from sklearn.experimental import enable_halving_search_cv  # noqa: F401
        from sklearn.model_selection import HalvingRandomSearchCV

        seed = self.options.seed
        train, stopping = hold_out(labels, groups, STOPPING_SHARE, seed)
        search = HalvingRandomSearchCV(
            estimator.set_params(early_stopping_rounds=PATIENCE),
            PUBLISHED_SPACE,
            n_candidates=self.options.search_trials or SEARCH_CANDIDATES,
            min_resources=max(len(train) // SEARCH_CANDIDATES, min(len(train), 20 * len(self.present))),
            scoring="f1" if len(self.present) == 2 else "f1_macro",
            cv=k_folds(labels[train], groups[train], SEARCH_FOLDS, seed),
            error_score=0,
            return_train_score=False,
            random_state=seed,
        )
        with warnings.catch_warnings(action="ignore"):  # An early round's small sample may lack a class.
            search.fit(features[train], labels[train], eval_set=[(features[stopping], labels[stopping])], verbose=False)
        trees = search.best_estimator_.best_iteration + 1
        self.chosen |= search.best_params_ | {"stopped_after": trees}
        return search.best_estimator_.get_booster()[:trees]

    def _predict(self, features: Features, **kind: bool) -> np.ndarray:
        # A split on "present or missing" is stored as a cut just outside the values seen in training. Unclipped, the
        # large weight of a word in a very short note would pass that cut, and count as missing.
        features = features[:, self.columns]
        if sparse.issparse(features):
            features.data = features.data.clip(*self.bounds[:, features.indices])
        else:
            features = features.clip(*self.bounds)
        table = xgboost.DMatrix(features, nthread=_threads(features))
        with PREDICTING:
            self.booster.set_param({"nthread": _threads(features)})
            return self.booster.predict(table, **kind)

    def probabilities(self, features: Features) -> np.ndarray:
        predicted = self._predict(features)
        shares = np.zeros((features.shape[0], len(self.classes)))
        shares[:, self.present] = np.column_stack([1 - predicted, predicted]) if predicted.ndim == 1 else predicted
        return shares

    def contributions(self, features: Features, label: int) -> np.ndarray:
        """Exact SHAP values of the label's margin."""
        values = self._predict(features, pred_contribs=True)[..., :-1]
        per_class = np.stack([-values, values], axis=1) if values.ndim == 2 else values
        parts = np.zeros(features.shape)
        parts[:, self.columns] = per_class[:, self.present == label].sum(axis=1)
        return parts

    def settings(self) -> dict[str, Any]:
        return self.chosen | {"features": len(self.columns)}

    def save(self, folder: Path) -> None:
        (folder / "trees.json").write_bytes(self.booster.save_raw("json"))
        np.savez(folder / "layout.npz", present=self.present, columns=self.columns, bounds=self.bounds)
        write_json(folder / "settings.json", self.chosen)

    def load(self, folder: Path) -> None:
        self.booster = xgboost.Booster(model_file=bytearray((folder / "trees.json").read_bytes()))
        with np.load(folder / "layout.npz") as layout:
            self.present, self.columns, self.bounds = layout["present"], layout["columns"], layout["bounds"]
        self.chosen = read_json(folder / "settings.json")


def _bounds(features: Features) -> np.ndarray:
    """Each column's lowest value, and under it each column's highest."""
    if sparse.issparse(features):
        return np.vstack([features.min(axis=0).toarray(), features.max(axis=0).toarray()])
    return np.vstack([np.fmin.reduce(features), np.fmax.reduce(features)])


def _threads(features: Features) -> int:
    """0 is every core. On a small table, threads mostly wait for each other."""
    return 0 if features.size > CELLS_WORTH_THREADS else 1
