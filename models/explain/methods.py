"""The ways to explain an answer, and which of them suit a model."""

from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np
import polars as pl

from etl.errors import UserError, require_extra
from etl.progress import log
from models.catalogue import pair_name
from models.explain.exact import exact
from models.explain.perturbation import Perturbed
from models.explain.words import Explanation, Note, Read
from models.model import Model
from models.options import Options

TITLES = {"exact": "Exact contributions", "shap": "SHAP", "lime": "LIME", "gradients": "Integrated Gradients"}
LIBRARIES = {"shap": "shap", "lime": "lime", "gradients": "captum"}


def choose_methods(options: Options, asked: Sequence[str]) -> list[str]:
    """Those asked for, else all that apply."""
    suited = ["exact"] * (options.representation == "tfidf") + ["shap", "lime"]
    suited += ["gradients"] * (options.learner in ("lstm", "finetuned"))
    if unsuited := [method for method in asked if method not in suited]:
        raise UserError(f"--method {unsuited[0]} cannot explain a {pair_name(options)} model. Use {', '.join(suited)}.")
    if not asked and "exact" in suited and not (find_spec("shap") and find_spec("lime")):
        log.info("Only exact contributions: SHAP and LIME need the `explain` extra.")
        return ["exact"]
    chosen = list(dict.fromkeys(asked)) or suited
    require_extra("explain", *(LIBRARIES[method] for method in chosen if method in LIBRARIES))
    return chosen


def explain(method: str, model: Model, read: Read, example: pl.DataFrame, label: str, samples: int) -> Explanation:
    note = Note(example["text"].item())
    if method == "exact":
        return exact(model, example, label)
    if not note.words:
        return Explanation(note, label, np.zeros(0))
    if method == "gradients":
        from models.explain.gradients import integrated_gradients

        return integrated_gradients(model, example, label)
    perturbed = Perturbed(model, read, note, label, samples)
    return perturbed.shap() if method == "shap" else perturbed.lime()
