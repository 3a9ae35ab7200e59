"""Joins on row numbers, which need no hashing."""

from typing import cast

import polars as pl


def spread(found: pl.DataFrame, rows: pl.Series, height: int) -> pl.DataFrame:
    """What was found for some rows of a frame, as long as that frame, with nulls for the others."""
    return pl.DataFrame([column.clear(height).scatter(rows, column) for column in found])


def is_among(numbers: pl.Series, wanted: pl.Series) -> pl.Series:
    size = 1 + max(cast(int, each.max() or 0) for each in (numbers, wanted))
    return pl.Series([False]).new_from_index(0, size).scatter(wanted, True)[numbers]


def only_where(frame: pl.DataFrame, where: pl.Expr, **columns: pl.Expr) -> pl.DataFrame:
    """Adds columns that are worked out for some rows only, and null for the others. `pl.when` would do them all."""
    rows = frame.select(where.arg_true()).to_series()
    needed = {name for column in columns.values() for name in column.meta.root_names() if name in frame.columns}
    return frame.with_columns(spread(frame.select(needed)[rows].select(**columns), rows, frame.height))
