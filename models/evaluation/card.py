"""A model's card and figures, as Markdown that also reads well in a terminal."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from models.evaluation.metrics import PER_CLASS, show

WARNING = (
    "**A model trained on patient notes is patient data.** Its vocabulary and weights, and the features on this card,\n"
    "can hold names and other words from the letters. Keep and share this folder as you would the letters."
)
OVERALL = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro F1",
    "weighted_f1": "Weighted F1",
    "mcc": "MCC",
    "roc_auc": "ROC-AUC",
}


def as_text(value: object) -> str:
    """Labels and departments are users' words: they must not become markup."""
    return re.sub(r"([|\[\\`]|<(?=[^\d\s]))", r"\\\1", " ".join(str(value).split()))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [[as_text(cell) for cell in row] for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells)


def overview(assessment: dict[str, Any]) -> str:
    readers = assessment["readers"]
    rows = [[title, *(show(figures[name]) for figures in readers.values())] for name, title in OVERALL.items()]
    if sought := sought_class(assessment):
        for name in PER_CLASS:
            rows.append(
                [f"{name.title()} of {sought}", *(show(each["classes"][sought][name]) for each in readers.values())]
            )
    rows.append(["Errors", *(figures["errors"] for figures in readers.values())])
    return table([f"{readers['model']['examples']:,} examples", *readers], rows)


def sought_class(assessment: dict[str, Any]) -> str | None:
    classes = list(assessment["readers"]["model"]["classes"])
    return classes[1] if len(classes) == 2 else None


def figures(assessment: dict[str, Any]) -> str:
    readers, model = assessment["readers"], assessment["readers"]["model"]
    beside = [name for name in readers if name != "model"]
    classes = [
        [label, each["examples"], *(show(each[name]) for name in PER_CLASS)]
        + [show(readers[reader]["classes"][label]["f1"]) for reader in beside]
        for label, each in model["classes"].items()
    ]
    confusion = [[label, *row] for label, row in zip(model["classes"], model["confusion"], strict=True)]
    calibration = model["calibration"]
    bins = [[f"{each['stated']:.3f}", f"{each['observed']:.3f}", each["examples"]] for each in calibration["bins"]]
    sections = [
        "In brackets, 95% bootstrap intervals over patients. A dash is a figure that is undefined.",
        overview(assessment),
        "### Classes",
        table(["Class", "Examples", "Precision", "Recall", "F1", *(f"F1, {name}" for name in beside)], classes),
        "### Confusion",
        table(["Label (down), model (across)", *model["classes"]], confusion),
        "### Calibration",
        f"Brier score {calibration['brier']:.3f}; expected calibration error {calibration['expected_error']:.3f}.",
        table(["Stated probability", "Observed share", "Examples"], bins),
    ]
    measured = f"F1 of {as_text(sought)}" if (sought := sought_class(assessment)) else "Macro F1"
    for dimension, slices in assessment["slices"].items():
        rows = [[each["slice"], each["examples"], *map(show, each["f1"].values())] for each in slices]
        sections += [f"### {measured} by {dimension}", table([dimension.title(), "Examples", *readers], rows)]
    return "\n\n".join(sections)


def label_caveat(origins: list[str]) -> str:
    if "rules" in origins:
        return "Labels come from the rules, so these figures measure agreement with them, not accuracy."
    if "codes" in origins:
        return "Labels come from codes, which have errors of their own, so these figures measure agreement with them."
    return "These figures are only as good as the labels."


def card(name: str, record: dict[str, Any]) -> str:
    """`record` is what metrics.json holds."""

    def facts(title: str, values: dict[str, Any]) -> str:
        def written(value: Any) -> Any:
            return ", ".join(f"{key}: {count:,}" for key, count in value.items()) if isinstance(value, dict) else value

        known = [
            [key.replace("_", " "), written(value)] for key, value in values.items() if value not in (None, {}, [])
        ]
        return f"## {title}\n\n{table(['', 'Value'], known)}"

    sections = [f"# Model {name}", WARNING, facts("Data", record["data"]), facts("Settings", record["settings"])]
    sections += ["## Figures on held-out patients", record["caveat"], figures(record["held_out"])]
    if top := record["top_features"]:
        rows = [[label, ", ".join(features)] for label, features in top.items()]
        sections += ["## Top features", table(["Class", "Features that speak for it most"], rows)]
    return "\n\n".join(sections) + "\n"
