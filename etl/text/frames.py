"""Joins on row numbers, which need no hashing."""

from typing import cast

import polars as pl


def spread(found: pl.DataFrame, rows: pl.Series, height: int) -> pl.DataFrame:
    """What was found for some rows of a frame, as long as that frame, with nulls for the others."""
    nowhere = pl.repeat(None, height, dtype=pl.UInt32, eager=True)
    return found[nowhere.scatter(rows, pl.int_range(rows.len(), dtype=pl.UInt32, eager=True))]


def is_among(numbers: pl.Series, wanted: pl.Series) -> pl.Series:
    size = 1 + max(cast(int, each.max() or 0) for each in (numbers, wanted))
    return pl.repeat(False, size, eager=True).scatter(wanted, True).gather(numbers)


def only_where(frame: pl.DataFrame, where: pl.Expr, **columns: pl.Expr) -> pl.DataFrame:
    """Adds columns that are worked out for some rows only, and null for the others. `pl.when` would do them all."""
    rows = frame.select(where.fill_null(False).arg_true()).to_series()
    needed = {name for column in columns.values() for name in column.meta.root_names() if name in frame.columns}
    return frame.with_columns(spread(frame.select(needed)[rows].select(**columns), rows, frame.height))
