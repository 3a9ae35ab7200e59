"""`train`: fit a model, measure it on patients that it has not seen, and save it with its card."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date, datetime
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from etl.errors import UserError
from etl.progress import log
from etl.text.version import reader_version
from etl.workspace import Workspace
from models.catalogue import check_parts, new_options, pair_name, parts_of
from models.evaluation.assessment import assess, top_features
from models.evaluation.card import card, label_caveat, overview
from models.evaluation.splits import Split, hold_out, unseen_by
from models.labelled.dataset import FEWEST_EXAMPLES, Dataset, Origin, class_sizes, for_training, load_dataset
from models.model import Model, encode
from models.options import Options
from models.promotions import NIGHTLY_TASKS, read_promotions
from models.seen import save_seen
from models.store import CARD, METRICS, folder_for, save_model, write_json, writing

HELD_OUT_SHARE = 0.2


@dataclass(frozen=True)
class Scope:
    """The notes to train on. The other patients' notes are all for testing."""

    departments: Sequence[str] = ()
    until: date | None = None


def train(
    workspace: Workspace,
    task: str,
    origin: Origin,
    scope: Scope,
    *,
    pair: str | None,
    name: str | None,
    overwrite: bool,
    choices: dict[str, Any],
) -> str:
    folder = _free_folder(workspace, task, name, overwrite)
    options = new_options(task, pair, choices)
    dataset = for_training(workspace, load_dataset(workspace, task, origin), options.min_class_size)
    options = dataset.suited(options)
    split = _split(dataset, scope, options.seed)
    training, held_out = dataset.examples[split.train], dataset.examples[split.test]
    if held_out.is_empty():
        raise UserError(f"{dataset.name}: each class has one patient, so none is left to test on. Check the labels.")
    check_parts(options, encode(training["label"])[0])

    log.info("training %s on %s examples: %s", pair_name(options), f"{len(training):,}", class_sizes(training))
    model = Model.fit(options, training)
    record = _record(workspace, model, dataset, training, held_out)
    workspace.create()
    with writing(folder) as draft:
        save_model(model, draft)
        save_seen(workspace, training, draft)
        write_json(draft / METRICS, record)
        (draft / CARD).write_text(card(folder.name, record), encoding="utf-8")
    lines = [f"Trained {folder.name}. On held-out patients:", "", overview(record["held_out"]), "", record["caveat"]]
    lines.append(f"Its card: {folder / CARD}. The folder is patient data.")
    if task in NIGHTLY_TASKS:
        lines.append(f"To use it in the nightly run: afqi promote {folder.name}")
    return "\n".join(lines)


def _free_folder(workspace: Workspace, task: str, name: str | None, overwrite: bool) -> Path:
    if name is None:
        stem = "_".join("".join(letter if letter.isalnum() else " " for letter in task).split())
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        name = next(each for each in names if overwrite or not folder_for(workspace, each).exists())
    folder = folder_for(workspace, name)
    if name.lower() in {promotion.name.lower() for promotion in read_promotions(workspace)}:
        raise UserError(f"{folder}: this model is promoted, or is what an undo would return to. Give another --name.")
    if folder.exists() and not overwrite:
        raise UserError(f"{folder}: a model of this name exists. Give another --name, or --replace.")
    return folder


def _split(dataset: Dataset, scope: Scope, seed: int) -> Split:
    examples, wanted = dataset.examples, pl.lit(True)
    if scope.departments:
        names = [name.lower() for name in scope.departments]
        wanted = pl.col("department").str.to_lowercase().is_in(names) | (pl.col("cardiology") & ("cardiology" in names))
    if scope.until:
        wanted &= pl.col("date") <= scope.until
    inside = examples.with_row_index().filter(wanted)
    if inside["label"].n_unique() < 2 or inside["group"].n_unique() < FEWEST_EXAMPLES:
        departments = ", ".join(examples["department"].drop_nulls().unique().sort().head(30)) or "none"
        dates = examples["date"].drop_nulls()
        span = f"{dates.min()!s} to {dates.max()!s}" if len(dates) else "none, and --until needs true discharge dates"
        raise UserError(
            f"{dataset.name}: --department and --until leave too little to train on: {class_sizes(inside)}.\n"
            f"Departments: {departments}. Dates: {span}."
        )
    rows, groups = inside["index"].to_numpy().astype(np.int64), examples["group"].to_numpy()
    return unseen_by(rows[hold_out(encode(inside["label"])[1], groups[rows], HELD_OUT_SHARE, seed).train], groups)


def _record(
    workspace: Workspace, model: Model, dataset: Dataset, training: pl.DataFrame, held_out: pl.DataFrame
) -> dict[str, Any]:
    classes = dict(training["label"].value_counts().sort("label").iter_rows())
    majority, dates = max(classes, key=classes.__getitem__), training["date"].drop_nulls().sort()
    until = dates[-1] if len(dates) else None
    threshold = {"threshold": round(model.calibration.threshold, 3)} if len(classes) == 2 else {}
    return {
        "data": {
            "from": dataset.name,
            "labels": dataset.labels_in_words,
            "training_examples": len(training),
            "training_patients": training["patient_id"].drop_nulls().n_unique() or None,
            "classes": classes,
            "majority_class": majority,
            "first_date": until and str(dates[0]),
            "last_date": until and str(until),
            "held_out_examples": len(held_out),
            "left_out": dataset.left_out,
            "trained_at": datetime.now().isoformat(" ", "seconds"),
            "rules_version": reader_version(dataset.language, workspace.rules),
        },
        "settings": _settings_that_apply(model.options) | model.learner.settings() | threshold,
        "caveat": label_caveat(dataset.labels),
        "held_out": assess(model, held_out, majority, until),
        "top_features": top_features(model, training),
    }


def _settings_that_apply(options: Options) -> dict[str, Any]:
    names = {"task", "language", "representation", "learner", "recipe", "min_class_size", "seed"}
    names.update(*(part.uses for part in parts_of(options)))
    return {name: value for name, value in asdict(options).items() if name in names}
