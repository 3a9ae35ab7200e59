"""A comparison's outcomes as one table and one chart."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import polars as pl

from etl.files import replacing
from models.evaluation.assessment import by_length
from models.evaluation.card import table
from models.evaluation.comparison import Comparison, Outcome
from models.evaluation.metrics import measure, show, weighted_f1

# With one label a note, micro F1 is the accuracy.
FIGURES = {
    "macro_f1": "macro_f1",
    "micro_f1": "accuracy",
    "precision": "macro_precision",
    "recall": "macro_recall",
    "roc_auc": "roc_auc",
}
BY_LENGTH = "macro_f1, "
NOTES_BY_LENGTH = "notes, "
INK = "#1f5f8b"


def rank(comparison: Comparison, outcomes: Mapping[str, list[Outcome]], reading_seconds: float) -> pl.DataFrame:
    """Best first. Folds are pooled before measuring, which also suits folds of one note."""
    tested = np.concatenate([split.test for split in comparison.splits])
    truth, groups = comparison.labels[tested], comparison.groups[tested]
    lengths = by_length(comparison.examples).gather(tested)
    place, present = lengths.rank("dense").to_numpy().astype(np.int64) - 1, lengths.unique().sort()
    rows = []
    for name, folds in outcomes.items():
        predicted = np.concatenate([fold.predicted for fold in folds])
        figures = measure(
            comparison.classes, truth, predicted, np.concatenate([f.probabilities for f in folds]), groups
        )
        row = {"model": name, "notes": len(tested), "errors": figures["errors"]}
        for column, figure in FIGURES.items():
            row |= dict(zip((column, f"{column}_low", f"{column}_high"), figures[figure].values(), strict=True))
        sliced = weighted_f1(len(comparison.classes), truth, predicted, place, np.ones(len(truth)), macro=True)
        row |= {BY_LENGTH + length: float(f1) for length, f1 in zip(present, sliced, strict=True)}
        row |= {NOTES_BY_LENGTH + length: int((lengths == length).sum()) for length in present}
        row["training_seconds"] = float(np.mean([fold.training_seconds for fold in folds]))
        predicting = sum(float(fold.predicting_seconds) for fold in folds)
        rows.append(row | {"notes_a_second": 1 / (predicting / len(tested) + reading_seconds)})
    return pl.DataFrame(rows).sort("macro_f1", descending=True, maintain_order=True)


def as_markdown(ranking: pl.DataFrame) -> str:
    lengths = [column for column in ranking.columns if column.startswith(BY_LENGTH)]
    header = ["Model", "Macro F1", "Micro F1", "Precision", "Recall", "ROC-AUC", "Errors"]
    for length in (column.removeprefix(BY_LENGTH) for column in lengths):
        header.append(f"F1, {length} (n={ranking[NOTES_BY_LENGTH + length][0]:,})")
    header += ["Training, s", "Notes/s"]
    rows = [
        [
            row["model"],
            show({"value": row["macro_f1"], "low": row["macro_f1_low"], "high": row["macro_f1_high"]}),
            *("-" if row[name] is None else f"{row[name]:.3f}" for name in list(FIGURES)[1:]),
            row["errors"],
            *(f"{row[name]:.3f}" for name in lengths),
            f"{row['training_seconds']:,.1f}",
            f"{row['notes_a_second']:,.0f}",
        ]
        for row in ranking.iter_rows(named=True)
    ]
    return table(header, rows)


def draw(ranking: pl.DataFrame, title: str, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(12, 1.5 + 0.34 * len(ranking)), layout="constrained")
    panels = figure.subplots(1, 4, sharey=True, width_ratios=[3, 3, 2, 2])
    rows = np.arange(len(ranking))
    for panel, column, name in zip(panels, ("macro_f1", "roc_auc"), ("Macro F1", "ROC-AUC"), strict=False):
        value, low, high = (ranking[column + end].cast(pl.Float64).to_numpy() for end in ("", "_low", "_high"))
        panel.hlines(rows, low, high, color=INK, alpha=0.45, linewidth=3)
        panel.plot(value, rows, "o", color=INK)
        panel.set_xlabel(f"{name}, with 95% interval")
    costs = {"training_seconds": "Seconds to train", "notes_a_second": "Notes a second"}
    for panel, (column, name) in zip(panels[2:], costs.items(), strict=True):
        panel.semilogx(ranking[column].clip(0.01).to_numpy(), rows, "o", color="dimgray")
        panel.tick_params(axis="x", which="minor", labelbottom=False)
        panel.set_xlabel(name)
    for panel in panels:
        panel.grid(color="gainsboro")
        panel.set_axisbelow(True)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_yticks(rows, ranking["model"].to_list(), parse_math=False)
    panels[0].set_ylim(len(ranking) - 0.5, -0.5)
    figure.suptitle(title, x=0.01, ha="left", parse_math=False)
    with replacing(path) as draft:
        figure.savefig(draft, format="png", dpi=120)
