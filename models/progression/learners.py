"""The learners for a table of features, where NaN is unknown."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from etl.errors import UserError
from models.model import fit_learner
from models.options import Options

TABPFN_MOST_PATIENTS = 10_000  # What the v2 weights were trained for.


class Fitted(NamedTuple):
    risk: Callable[[np.ndarray], np.ndarray]
    contributions: Callable[[np.ndarray], np.ndarray | None]  # Rows by features, where they are exact.


def fit_xgboost(table: np.ndarray, labels: np.ndarray, seed: int) -> Fitted:
    options = Options("progression", "", seed=seed)
    learner, calibration = fit_learner(options, ["false", "true"], table, labels, np.arange(len(labels)))
    return Fitted(
        lambda rows: calibration.apply(learner.probabilities(rows))[:, 1], lambda rows: learner.contributions(rows, 1)
    )


def fit_tabpfn(table: np.ndarray, labels: np.ndarray, seed: int) -> Fitted:
    """With the v2 weights, which are openly licensed. The library's default ones are not."""
    if len(labels) > TABPFN_MOST_PATIENTS:
        raise UserError(f"TabPFN v2 learns from at most {TABPFN_MOST_PATIENTS:,} patients. Use --learner xgboost.")
    from tabpfn import TabPFNClassifier
    from tabpfn.constants import ModelVersion

    # Without the last option, it refuses over 1,000 patients on a CPU.
    model = TabPFNClassifier.create_default_for_version(
        ModelVersion.V2, random_state=seed, ignore_pretraining_limits=True
    )
    try:
        with warnings.catch_warnings(action="ignore"):  # About features that nobody has.
            model.fit(table, labels)
    except RuntimeError:
        if Path(model.model_path).exists():
            raise
        raise UserError(
            f"{model.model_path}: TabPFN's v2 weights are not here, and could not be downloaded. Copy this file from "
            "the model Prior-Labs/TabPFN-v2-clf on Hugging Face, or use --learner xgboost."
        ) from None
    return Fitted(lambda rows: model.predict_proba(rows)[:, 1], lambda rows: None)


LEARNERS = {"xgboost": fit_xgboost, "tabpfn": fit_tabpfn}
