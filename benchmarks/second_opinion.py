"""Train the reader's second opinion, and write its weights to etl/text/doubts/weights.csv.

    python -m benchmarks.second_opinion

Run it after a change to the cues or the labelled texts. It learns from benchmarks/reading_sets,
tuning_letters and tuning_notes, and from tests/text/cases. All are the project's own, and model-labelled.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import numpy as np
import polars as pl
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from etl.text.doubts.claims import claims
from etl.text.doubts.opinion import FEATURE, WEIGHTS, features_by_kind
from etl.text.rules import load_rules
from etl.text.stages import parse

HERE = Path(__file__).parent
SETS = ("reading_sets/*/*.jsonl", "tuning_letters/*.jsonl", "tuning_notes/*.jsonl")
CASES = HERE.parent / "tests" / "text" / "cases"
MARK = re.compile(r"\[([^\[\]]+):([a-z0-9_.<> -]+)\]")
HOLDS_NOT = {"absent", "uncertain", "hypothetical", "other", "none"}
HOLDS_NOT |= {"stopped", "dropped", "refused", "not_given", "considered", "earlier", "allergy", "vascular_dose"}
LEAST_COUNT = 2
STRENGTH = 1.0  # Of the data against the penalty.
LEAST_WEIGHT = 3  # Hundredths.

Case = dict[str, Any]


def labelled_texts() -> Iterator[Case]:
    """`marks` say whether the mention at an offset holds; `expect` says it of a whole field."""
    for path in sorted(path for pattern in SETS for path in HERE.glob(pattern)):
        for case in map(json.loads, path.read_bytes().splitlines()):
            marked = {"marks": {case["start"]: case["expect"]["affirmed"]}, "expect": {}} if "start" in case else {}
            yield {"marks": {}} | case | marked
    for path in sorted(CASES.glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("//"):
                yield {"language": path.name[:2]} | one_line_case(line.replace("\\n", "\n"))


def one_line_case(line: str) -> Case:
    text, _, fields = line.partition(" => ")
    marks = {
        len(MARK.sub(r"\1", text[: mark.start()])): HOLDS_NOT.isdisjoint(mark[2].split())
        for mark in MARK.finditer(text)
    }
    expect = {name: value == "true" for name, value in (pair.split("=") for pair in fields.split())}
    return {"text": MARK.sub(r"\1", text), "marks": marks, "expect": expect}


def labels(found: pl.DataFrame, cases: list[Case]) -> pl.Series:
    """No mention of a false field holds. Of a true one, its only mention does, or else those that the rules affirm."""

    def label(note: int, start: int, field: str, holds: bool, alone: bool) -> bool | None:
        wanted = cases[note]["expect"].get(field)
        return cases[note]["marks"].get(start, wanted if not wanted or holds or alone else None)

    rows = found.select("note", "start", "field", "holds", alone=pl.len().over("note", "field") == 1)
    return pl.Series("label", [label(*row) for row in rows.iter_rows()], dtype=pl.Boolean)


def examples() -> pl.DataFrame:
    """One row for each feature of each labelled `mention`, with the `text` that it stands in."""
    texts, tables = list(labelled_texts()), []
    for language in sorted({case["language"] for case in texts}):
        cases = [case for case in texts if case["language"] == language]
        parsed = parse(pl.Series([case["text"] for case in cases]), load_rules(language))
        found = claims(parsed)
        found = found.with_columns(labels(found, cases)).drop_nulls("label")
        rows = features_by_kind(found, parsed)
        rows = rows.hstack(found.select("note", "label")[rows["row"]])
        tables.append(
            rows.with_columns(mention=pl.format(f"{language} {{}}", "row"), text=pl.format(f"{language} {{}}", "note"))
        )
    return pl.concat(tables).filter(pl.col("mention").n_unique().over(FEATURE) >= LEAST_COUNT)


def fit(rows: pl.DataFrame) -> pl.DataFrame:
    names = rows.select(FEATURE).unique().sort(FEATURE).with_row_index("column")
    mentions = rows.select("mention", "text", "label").unique().sort("mention").with_row_index("line")
    cells = rows.join(names, on=FEATURE).join(mentions, on="mention")
    matrix = csr_matrix((np.ones(cells.height), cells["line", "column"].to_numpy().T))
    learner, wanted = LogisticRegression(C=STRENGTH, fit_intercept=False, max_iter=1000), mentions["label"].to_numpy()
    given = cross_val_predict(learner, matrix, wanted, groups=mentions["text"], cv=GroupKFold())
    kind = "drugs" if rows["is_drug"][0] else "conditions"
    click.echo(
        f"{kind}: {len(wanted):,} mentions, {wanted.mean():.0%} hold; {(given == wanted).mean():.3f} right in 5 folds"
    )
    weights = names.with_columns(weight=np.round(100 * learner.fit(matrix, wanted).coef_[0]).astype(int))
    return weights.filter((pl.col("weight").abs() >= LEAST_WEIGHT) | (pl.col("slot") == "bias")).drop("column")


@click.command(help=__doc__)
@click.option("--output", type=click.Path(path_type=Path), default=WEIGHTS)
def main(output: Path) -> None:
    pl.concat(map(fit, examples().sort("is_drug").partition_by("is_drug"))).write_csv(output)


if __name__ == "__main__":
    main()
