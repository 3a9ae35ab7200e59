"""How a model is made where no option says otherwise: afqi's own way, or one paper's."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Recipe:
    """What a paper does not say is as in afqi's own recipe, but for the rules' findings and the calibration."""

    pair: str
    score_pair: str = "finetuned"
    choices: Mapping[str, Any] = field(default_factory=dict)  # Defaults for `Options`.
    removes_clutter: bool = False
    ngrams: int = 2
    most_terms: int = 30_000
    term_weight: Literal["log", "count", "share"] = "log"
    sampling: Literal["undersample", "oversample"] | None = None
    halving_search: bool = False
    schedules: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # By learner.


RECIPES = {
    "default": Recipe("blend"),
    "published": Recipe(  # Nijssen 2025.
        "xgboost",
        choices={"long_notes": "sections"},
        removes_clutter=True,
        ngrams=3,
        most_terms=10_000,
        term_weight="share",
        sampling="undersample",
        halving_search=True,
        schedules={
            "finetuned": {
                "epochs": 3,
                "learning_rate": 2e-5,
                "batch_size": 8,
                "weight_decay": 0.2057,
                "warmup_steps": 458,
            }
        },
    ),
    "miller": Recipe(
        "finetuned",
        choices={"long_notes": "segments"},
        schedules={"finetuned": {"epochs": 3, "learning_rate": 3e-5, "batch_size": 16}},
    ),
    "rietberg": Recipe(
        "logistic",
        choices={"long_notes": "head"},
        ngrams=1,
        term_weight="count",
        sampling="oversample",
        schedules={"finetuned": {"epochs": 2, "learning_rate": 5e-5}},
    ),
    "oleynik": Recipe(
        "svm",
        score_pair="svm",
        ngrams=1,
        most_terms=1000,
        term_weight="count",
        schedules={
            "lstm": {"epochs": 25, "learning_rate": 0.02, "batch_size": 32, "weight_decay": 0, "warmup_steps": 0}
        },
    ),
}
