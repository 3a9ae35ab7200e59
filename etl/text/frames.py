"""Ways to spare Polars work: joins on row numbers, which need no hashing, and steps for only some rows."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

import numpy as np
import polars as pl

NO_ROW = pl.Series([None], dtype=pl.UInt32)

Rest = ParamSpec("Rest")
Step = Callable[Concatenate[pl.DataFrame, Rest], pl.DataFrame]


def spread(found: pl.DataFrame, rows: pl.Series, height: int) -> pl.DataFrame:
    """What was found for some rows of a frame, as long as that frame, with nulls for the others."""
    nulls = (column[NO_ROW].new_from_index(0, height) for column in found)
    return pl.DataFrame([empty.scatter(rows, column) for empty, column in zip(nulls, found, strict=True)])


def is_among(numbers: pl.Series, wanted: pl.Series) -> pl.Series:
    places, known = numbers.to_numpy(), wanted.to_numpy()
    flags = np.zeros(1 + int(max(places.max(initial=0), known.max(initial=0))), bool)
    flags[known] = True
    return pl.Series(flags.take(places))


def rows_where(frame: pl.DataFrame, where: pl.Expr) -> pl.Series:
    """As `arg_true`, which takes longer the more rows it finds."""
    return pl.Series(np.arange(frame.height, dtype=np.uint32)).filter(frame.select(where).to_series())


def as_text(labels: pl.Series) -> pl.Series:
    """As a cast of an enum, which would copy each label."""
    return pl.Series(labels.name, labels.dtype.categories).gather(labels.to_physical())  # type: ignore[attr-defined]


def only_where(frame: pl.DataFrame, where: pl.Expr, **columns: pl.Expr) -> pl.DataFrame:
    """Adds columns that are worked out for some rows only, and null for the others. `pl.when` would do them all."""
    frame = frame.rechunk()  # A shift leaves a column in two chunks, which slows each later gather.
    rows = rows_where(frame, where)
    if rows.is_empty():  # Even for no rows, Polars would compile each pattern.
        found = frame.lazy().select(**columns).collect_schema().to_frame()
    else:
        names = {name for column in columns.values() for name in column.meta.root_names()}
        found = frame[[name for name in frame.columns if name in names]][rows].select(**columns)
    return frame.with_columns(spread(found, rows, frame.height))


def changed_where(frame: pl.DataFrame, where: pl.Expr, **columns: pl.Expr) -> pl.DataFrame:
    """As `only_where`, for columns that the other rows keep."""
    changed = only_where(frame, where, **columns)
    return frame.with_columns(changed[name].fill_null(frame[name]) for name in columns)


def skipped_if_empty(step: Step[Rest]) -> Step[Rest]:
    """For a step whose columns follow from those of its first frame. It costs nearly as much for no rows as for few."""
    results: dict[tuple[object, ...], pl.DataFrame] = {}

    @wraps(step)
    def run(frame: pl.DataFrame, /, *args: Rest.args, **options: Rest.kwargs) -> pl.DataFrame:
        if frame.height:
            return step(frame, *args, **options)
        if (columns := tuple(frame.schema.items())) not in results:
            results[columns] = step(frame, *args, **options)
        return results[columns].clone()

    return run
