"""Models that learn each criterion from the tags of n2c2 files, as `compare` would, to set beside the criteria."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from etl.errors import UserError
from models.catalogue import new_learner, new_options, new_representation
from models.evaluation.comparison import Comparison
from models.evaluation.splits import Split, k_folds, split_off
from models.examples import with_readings
from models.labelled.dataset import FEWEST_EXAMPLES, with_groups
from models.options import Options

FOLDS = 5
PATIENT = ["patient_id", "only_trains"]  # Two folders may number their files alike.

Tagged = tuple[pl.DataFrame, pl.DataFrame]  # Patients with their text, and their tags.


def candidates(pairs: Sequence[str], language: str, choices: dict[str, str | None]) -> dict[str, Options]:
    """They see only the words: the rules' findings are what they are compared with."""
    chosen = {
        pair: replace(new_options("criterion", pair, choices), language=language, rule_features=False) for pair in pairs
    }
    for pair, options in chosen.items():
        if options.learner == "rules":
            raise UserError(f"{pair}: the criteria are the rules here. Name a model that learns, such as tfidf+svm.")
        new_representation(options).check()
        new_learner(options, ["false", "true"]).check()
    return chosen


def baseline_answers(
    screened: Tagged, training: Tagged | None, models: dict[str, Options], language: str
) -> dict[str, pl.DataFrame]:
    """For each model, the tags of the screened patients with its answer as `met`.

    It learns from the `training` patients; without those, from the other folds of the screened ones.
    """
    sets = {False: screened} | ({True: training} if training else {})
    patients, tags = (
        pl.concat(own[part].select(*columns, only_trains=only_trains) for only_trains, own in sets.items())
        for part, columns in enumerate([("patient_id", "text"), ("patient_id", "criterion", "truth")])
    )
    patients = patients.join(tags, on=PATIENT, how="semi", maintain_order="left")
    examples = with_groups(with_readings(patients.with_columns(note_id="patient_id"), "criterion", language))
    if examples.filter(only_trains=bool(training))["group"].n_unique() < FEWEST_EXAMPLES:
        raise UserError(f"Baselines need at least {FEWEST_EXAMPLES} patients with tags. Leave out --baseline.")
    if examples.select(pl.col("only_trains").n_unique().over("text_key").max()).item() > 1:
        raise UserError("--train holds patients who are in --input too. Give the corpus's training and test folders.")
    answers: dict[str, list[pl.DataFrame]] = {pair: [] for pair in models}
    prepared: dict = {}  # The texts are the same for each criterion, and are split into words once.
    for criterion in screened[1]["criterion"].unique(maintain_order=True):
        labelled = examples.join(tags.filter(criterion=criterion), on=PATIENT, maintain_order="left")
        truth, only_trains = labelled["truth"].to_numpy(), labelled["only_trains"].to_numpy()
        splits = [split_off(~only_trains)] if training else k_folds(truth, labelled["group"].to_numpy(), FOLDS)
        shared = prepared if labelled.height == examples.height else {}
        for pair, met in zip(models, held_out_answers(labelled, splits, list(models.values()), shared), strict=True):
            answers[pair].append(labelled.select("patient_id", "criterion", "truth", met=met).filter(~only_trains))
    return {pair: pl.concat(frames) for pair, frames in answers.items()}


def held_out_answers(examples: pl.DataFrame, splits: list[Split], models: list[Options], prepared: dict) -> np.ndarray:
    """Models by patients. Where a fold has only one answer to learn from, every model gives that one."""
    truth = examples["truth"].to_numpy()
    answers = np.zeros((len(models), len(truth)), dtype=bool)
    learnable = []
    for split in splits:
        if len(set(truth[split.train])) == 2:
            learnable.append(split)
        else:
            answers[:, split.test] = truth[split.train].any()
    labelled = examples.with_columns(label=pl.col("truth").cast(pl.String))
    comparison = Comparison(labelled, learnable, oversample=not models[0].follows_paper, prepared=prepared)
    for row, outcomes in zip(answers, comparison.run(models), strict=True):
        for split, outcome in zip(learnable, outcomes, strict=True):
            row[split.test] = outcome.predicted
    return answers
