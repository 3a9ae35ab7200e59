"""Models that learn each criterion from the tags of n2c2 files, as `compare` would, to set beside the criteria."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from etl.errors import UserError
from models.catalogue import new_learner, new_representation, parse_pair
from models.evaluation.comparison import Comparison
from models.evaluation.splits import k_folds
from models.examples import with_readings
from models.labelled.dataset import FEWEST_EXAMPLES, with_groups
from models.options import Options

FOLDS = 5


def candidates(pairs: Sequence[str], language: str) -> dict[str, Options]:
    """They see only the words: the rules' findings are what they are compared with."""
    chosen = {pair: Options("criterion", language, *parse_pair(pair), rule_features=False) for pair in pairs}
    for pair, options in chosen.items():
        if options.learner == "rules":
            raise UserError(f"{pair}: the criteria are the rules here. Name a model that learns, such as tfidf+svm.")
        new_representation(options).check()
        new_learner(options, ["false", "true"]).check()
    return chosen


def cross_validated(
    patients: pl.DataFrame, tags: pl.DataFrame, models: dict[str, Options], language: str
) -> dict[str, pl.DataFrame]:
    """For each model, the tags with `met` as it answered when that patient was held out."""
    tagged = patients.join(tags, on="patient_id", how="semi", maintain_order="left")
    examples = with_groups(with_readings(tagged.with_columns(note_id="patient_id"), "criterion", language))
    if examples["group"].n_unique() < FEWEST_EXAMPLES:
        raise UserError(f"Baselines need at least {FEWEST_EXAMPLES} patients with tags. Leave out --baseline.")
    answers: dict[str, list[pl.DataFrame]] = {pair: [] for pair in models}
    prepared: dict = {}  # The texts are the same for each criterion, and are split into words once.
    for rows in tags.partition_by("criterion"):
        labelled = examples.join(rows, on="patient_id", maintain_order="left")
        shared = prepared if labelled.height == examples.height else {}
        for pair, met in zip(models, held_out_answers(labelled, list(models.values()), shared), strict=True):
            answers[pair].append(labelled.select("criterion", "truth", met=met))
    return {pair: pl.concat(frames) for pair, frames in answers.items()}


def held_out_answers(examples: pl.DataFrame, models: list[Options], prepared: dict) -> np.ndarray:
    """Models by patients. Where a fold has only one answer to learn from, every model gives that one."""
    truth = examples["truth"].to_numpy()
    answers = np.zeros((len(models), len(truth)), dtype=bool)
    learnable = []
    for split in k_folds(truth, examples["group"].to_numpy(), FOLDS):
        if len(set(truth[split.train])) == 2:
            learnable.append(split)
        else:
            answers[:, split.test] = truth[split.train].any()
    labelled = examples.with_columns(label=pl.col("truth").cast(pl.String))
    comparison = Comparison(labelled, learnable, oversample=True, prepared=prepared)
    for row, outcomes in zip(answers, comparison.run(models), strict=True):
        for split, outcome in zip(learnable, outcomes, strict=True):
            row[split.test] = outcome.predicted
    return answers
