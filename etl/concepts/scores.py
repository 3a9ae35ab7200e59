"""A stated score as people write it: 4, >2, <2 or 3-4."""

from itertools import combinations_with_replacement

import polars as pl

HIGHEST = 9


def score_label(low: pl.Expr, high: pl.Expr) -> pl.Expr:
    return (
        pl.when(low == high)
        .then(low.cast(pl.String))
        .when((high == HIGHEST) & (low > 0))
        .then(pl.format(">{}", low - 1))
        .when(low == 0)
        .then(pl.format("<{}", high + 1))
        .otherwise(pl.format("{}-{}", low, high))
    )


def score_table() -> pl.DataFrame:
    """Each `label` with its `low` and `high`, so that nothing has to parse one."""
    pairs = list(combinations_with_replacement(range(HIGHEST + 1), 2))
    bounds = pl.DataFrame(pairs, {"low": pl.Int32, "high": pl.Int32}, orient="row")
    return bounds.with_columns(label=score_label(pl.col("low"), pl.col("high")))
