"""Cross-validated models beside the clinical scores, and each patient's risk."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np
import polars as pl
from polars import col

from etl.progress import track
from models.evaluation.metrics import measure
from models.evaluation.splits import k_folds
from models.progression.learners import LEARNERS

FOLDS = 5
LEAST_PATIENTS, LEAST_OF_EACH = 50, 10
EXPLAINED_PATIENTS = 200  # Of each fold, which is enough to rank the features.
LABELS = ("gold", "silver")
SCORES = {"cha2ds2_vasc": "cha2ds2_vasc", "hatch": "hatch", "apple": "apple_min"}
HIGH_SCORE = 2
FIGURES = {"accuracy": "accuracy", "mcc": "mcc", "auc": "roc_auc"}
RESULTS = {
    **dict.fromkeys(["judged_on", "model", "features", "trained_on"], pl.String),
    **dict.fromkeys(["patients", "progressed"], pl.Int32),
    **{f"{name}{end}": pl.Float64 for name in FIGURES for end in ("", "_low", "_high")},
}


class Model(NamedTuple):
    learner: str
    features: str
    trained_on: str
    risk: np.ndarray  # Of every patient, by models that did not see them.
    high: np.ndarray
    trained: np.ndarray
    importance: np.ndarray | None


def enough(labels: pl.Series) -> bool:
    return labels.count() >= LEAST_PATIENTS and min((labels == 0).sum(), (labels == 1).sum()) >= LEAST_OF_EACH


def train_models(tables: Mapping[str, np.ndarray], labels: pl.DataFrame, learner: str, seed: int) -> list[Model]:
    """One for each table and each kind of label that there are enough of. The last is the one to use."""
    kinds = sorted((kind for kind in reversed(LABELS) if enough(labels[kind])), key=lambda kind: labels[kind].count())
    return [
        cross_validate(learner, name, tables[name], labels[kind], seed)
        for kind, name in track(list(product(kinds, tables)), "training")
    ]


def cross_validate(learner: str, features: str, table: np.ndarray, labels: pl.Series, seed: int) -> Model:
    """A patient with a label gets the risk of the one fold that left them out; any other, the mean of all folds."""
    trained = labels.is_not_null().to_numpy()
    rows, others, truth = np.flatnonzero(trained), np.flatnonzero(~trained), labels.drop_nulls().to_numpy()
    # Features that nobody has only cost time. The first stays, so that there is always a table.
    used = np.union1d(0, np.flatnonzero(~np.isnan(table[rows]).all(axis=0)))
    risk, weights, table = np.zeros(len(table)), np.zeros(table.shape[1]), table[:, used]
    for train, test in k_folds(truth, rows, FOLDS, seed):
        fitted = LEARNERS[learner](table[rows[train]], truth[train], seed)
        risks = fitted.risk(table[np.concatenate([rows[test], others])])
        risk[rows[test]] = risks[: len(test)]
        risk[others] += risks[len(test) :] / FOLDS
        if (parts := fitted.contributions(table[rows[test[:EXPLAINED_PATIENTS]]])) is not None:
            weights[used] += np.abs(parts).mean(axis=0)
    importance = weights / weights.sum() if weights.any() else None
    # A cut at one half would call nobody high where progression is rare.
    return Model(learner, features, labels.name, risk, risk > truth.mean(), trained, importance)


def judge(models: list[Model], scores: pl.DataFrame, labels: pl.DataFrame, features: str, seed: int) -> pl.DataFrame:
    """Silver models are also judged on gold labels. `features` names those that the scores were counted from."""

    def rows(kind: str) -> Iterator[tuple[object, ...]]:
        truth = labels[kind]
        for model in models:
            if model.trained_on in (kind, "silver"):
                yield kind, *model[:3], *figures(truth, pl.Series(model.risk), pl.Series(model.high), seed)
        for name, column in SCORES.items():
            if enough(truth.filter(scores[column].is_not_null())):
                yield kind, name, features, "none", *figures(truth, scores[column], scores[column] >= HIGH_SCORE, seed)

    results = [row for kind in reversed(LABELS) if enough(labels[kind]) for row in rows(kind)]
    return pl.DataFrame(results, RESULTS, orient="row")


def figures(truth: pl.Series, score: pl.Series, high: pl.Series, seed: int) -> list[float | None]:
    known = truth.is_not_null() & score.is_not_null()
    actual, scored = truth.filter(known).to_numpy(), score.filter(known).to_numpy()
    ranks = np.column_stack([1 - scored, scored])
    measured = measure(["0", "1"], actual, high.filter(known).to_numpy(), ranks, seed=seed)
    return [len(actual), int(actual.sum()), *(end for name in FIGURES.values() for end in measured[name].values())]


def risk_table(scores: pl.DataFrame, model: Model | None) -> pl.DataFrame:
    """Without a model, the clinical scores alone."""
    columns = {"risk": pl.Float64, "model": pl.String, "features": pl.String, "trained_on": pl.String}
    columns |= {"out_of_fold": pl.Boolean}
    values = [pl.Series(model.risk), *model[:3], pl.Series(model.trained)] if model else [None] * len(columns)
    added = (pl.lit(value).cast(kind).alias(name) for (name, kind), value in zip(columns.items(), values, strict=True))
    return scores.with_columns(added).select("patient_id", *columns, col(scores.columns[1:]))
