"""Conditions that are tried in turn, so that a costly one sees few rows. With `&`, Polars tries each on every row."""

import polars as pl

from etl.text.frames import is_among, rows_where


def sift(frame: pl.DataFrame, first: pl.Expr, *others: pl.Expr) -> pl.Series:
    """The numbers of the rows that meet all the conditions. Only the columns that one reads are gathered for it."""
    rows = rows_where(frame, first)
    for condition in others:
        if rows.is_empty():  # Even for no rows, Polars would compile each pattern.
            break
        rows = rows.filter(frame[list(set(condition.meta.root_names()))][rows].select(condition).to_series())
    return rows


def meets(frame: pl.DataFrame, *conditions: pl.Expr) -> pl.Series:
    """For each row, whether `sift` keeps it."""
    return is_among(pl.int_range(frame.height, eager=True), sift(frame, *conditions))


def and_then(rare: pl.Expr, costly: pl.Expr) -> pl.Expr:
    """Both hold, within one expression. A null in the first counts as false.

    Polars spares the other rows only if they are most, and `costly` reads its own row alone: no `cut` and no `shift`.
    """
    return pl.when(rare).then(costly).otherwise(False)
