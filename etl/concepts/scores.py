"""A stated score as people write it: 4, >2, <2 or 3-4."""

from itertools import combinations_with_replacement

import polars as pl

HIGHEST = 9


def label_of(low: int, high: int) -> str:
    if low == high:
        return str(low)
    return f"<{high + 1}" if low == 0 else f">{low - 1}" if high == HIGHEST else f"{low}-{high}"


# Each label's lowest and highest score, so that nothing has to parse one.
BOUNDS = {label_of(*pair): pair for pair in combinations_with_replacement(range(HIGHEST + 1), 2)}


def score_label(low: pl.Expr, high: pl.Expr) -> pl.Expr:
    labels = {f"{least} {most}": label for label, (least, most) in BOUNDS.items()}
    return pl.format("{} {}", low, high).replace_strict(labels, default=None, return_dtype=pl.String)


def score_table() -> pl.DataFrame:
    rows = [(*pair, label) for label, pair in BOUNDS.items()]
    return pl.DataFrame(rows, {"low": pl.Int32, "high": pl.Int32, "label": pl.String}, orient="row")
