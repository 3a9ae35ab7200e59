"""`compare`: several models on the same folds, as one table and one chart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from etl.errors import UserError
from etl.files import for_sharing
from etl.fingerprint import code_fingerprint, fingerprint
from etl.progress import log
from etl.publish.outputs import check_output
from etl.publish.table_file import write_table
from etl.text.version import reader_version
from etl.workspace import Workspace
from models.catalogue import check_parts, new_options, pair_name, parts_of
from models.evaluation import splits
from models.evaluation.card import label_caveat
from models.evaluation.comparison import Comparison
from models.evaluation.ranking import as_markdown, draw, rank
from models.labelled.dataset import Dataset, Origin, for_training, load_dataset
from models.model import encode
from models.options import Options

USUAL_PAIRS = ("majority", "rules", "logistic", "svm", "forest", "xgboost")
VARIED = ("recipe", "ngrams", "encoder", "long_notes", "vectors", "pooling")
SPARE = 2  # So many times a sample are read, as some notes turn out to be unusable.
LATEST_SHARE = 0.2
MOST_LEFT_OUT_IN_TURN = 2000


@dataclass(frozen=True)
class Design:
    split: str
    folds: int
    oversample: bool
    sample: int | None = None


def compare(
    workspace: Workspace,
    task: str,
    origin: Origin,
    design: Design,
    *,
    pairs: Sequence[str],
    output: Path | None,
    choices: dict[str, Any],
) -> str:
    candidates = _candidates(task, pairs or USUAL_PAIRS, choices)
    first = next(iter(candidates.values()))
    dataset = load_dataset(
        workspace, task, origin, lambda found: _sampled(found.examples, design.sample, first.seed, SPARE)
    )
    dataset = replace(dataset, examples=_sampled(dataset.examples, design.sample, first.seed))
    dataset = for_training(workspace, dataset, first.min_class_size)
    if design.split == "date":
        dataset = dataset.keep(pl.col("date").is_not_null(), "no date")
    folds, examples = _folds(dataset, design, first.seed), dataset.examples
    if not pairs and not dataset.read_by_rules:
        del candidates["rules"]
    candidates = {name: dataset.suited(options) for name, options in candidates.items()}
    for options in candidates.values():
        check_parts(options, encode(examples["label"])[0])

    workspace.create()
    output = output or workspace.reports / "comparison"
    check_output(workspace, output / "comparison.csv", origin.data)
    kept_in = workspace.home / "comparisons" / _identity(workspace, dataset, folds)
    log.info("comparing %s models on %s examples, in %s folds", len(candidates), f"{len(examples):,}", len(folds))
    if kept_in.exists():
        log.info("taking up the results that an earlier run left in %s", kept_in)
    comparison = Comparison(examples, folds, design.oversample, kept_in)
    outcomes = dict(zip(candidates, comparison.run(list(candidates.values())), strict=True))
    ranking = rank(comparison, outcomes, dataset.reading_seconds)

    how = {
        "folds": f"{len(folds)} folds by patient",
        "leave-one-out": "leave-one-out",
        "date": f"tested on the latest {len(folds[0].test):,}",
    }
    title = f"{task} in {dataset.name}: {len(examples):,} examples, {how[design.split]}"
    with for_sharing():
        write_table(ranking, output / "comparison.csv")
        draw(ranking, title, output / "comparison.png")
    written = f"The table, with every interval, and its chart: {output / 'comparison.csv'} and comparison.png"
    return "\n\n".join([title, as_markdown(ranking), f"{label_caveat(dataset.labels)}\n{written}"])


def _candidates(task: str, pairs: Sequence[str], choices: dict[str, Any]) -> dict[str, Options]:
    """Each pair, once for every combination of the repeated options that it uses."""
    firsts = choices | {name: next(iter(choices[name]), None) for name in VARIED}
    candidates = {}
    for pair in (each for listed in pairs for each in listed.split(",")):
        used = {name for part in parts_of(new_options(task, pair, firsts)) for name in part.uses}
        varied = [name for name in VARIED if name in used and len(choices[name]) > 1]
        for values in product(*(choices[name] for name in varied)):
            options = new_options(task, pair, firsts | dict(zip(varied, values, strict=True)))
            candidates[pair_name(options) + (f" ({', '.join(map(str, values))})" if values else "")] = options
    return candidates


def _sampled(rows: pl.DataFrame, size: int | None, seed: int, times: int = 1) -> pl.DataFrame:
    return rows[np.sort(np.random.default_rng(seed).permutation(len(rows))[: size * times])] if size else rows


def _folds(dataset: Dataset, design: Design, seed: int) -> list[splits.Split]:
    examples = dataset.examples
    labels, groups = encode(examples["label"])[1], examples["group"].to_numpy()
    if design.split == "date":
        split = splits.by_date(examples["date"].to_numpy(), groups, LATEST_SHARE) if len(examples) else None
        if split is None or not len(split.test) or len(np.unique(labels[split.train])) < 2:
            raise UserError(
                f"{dataset.name}: a split by date needs two classes early on, and new patients later.\n"
                "Add a discharge_date column, or use --split folds."
            )
        return [split]
    needed = design.folds if design.split == "folds" else 2
    label, patients = examples.group_by("label").agg(pl.col("group").n_unique()).sort("group", "label").row(0)
    if patients < needed:
        notes = len(examples.filter(label=label))
        raise UserError(
            f"{dataset.name}: the class {label} has {patients} patients, too few for {needed} folds.\n"
            f"Use fewer --folds, or leave small classes out with --min-class-size {notes + 1}."
        )
    if design.split == "folds":
        return splits.k_folds(labels, groups, design.folds, seed)
    if (patients := examples["group"].n_unique()) > MOST_LEFT_OUT_IN_TURN:
        raise UserError(
            f"{dataset.name}: leave-one-out would train each model {patients:,} times, and the limit is "
            f"{MOST_LEFT_OUT_IN_TURN:,}. Use --split folds, or --sample."
        )
    return splits.leave_one_out(groups)


def _identity(workspace: Workspace, dataset: Dataset, folds: list[splits.Split]) -> str:
    """Changes with anything that would change a result, other than the model's own options."""
    rows = dataset.examples["text_key", "label", "group"].write_csv()
    code = code_fingerprint("models/**/*.py", "models/**/*.toml"), reader_version(dataset.language, workspace.rules)
    return fingerprint(rows, [fold.test.tolist() for fold in folds], code)
