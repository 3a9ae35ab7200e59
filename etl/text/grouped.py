"""As `any`, `max` and `min` with `over`, but several times faster. The groups must have small numbers, as rows do."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl


def anywhere(condition: pl.Expr, within: str = "note") -> pl.Expr:
    return pl.col(within).is_in(pl.col(within).filter(condition).implode())


def highest(number: pl.Expr, within: str = "note") -> pl.Expr:
    return pl.map_batches([number, within], partial(of_each_group, np.maximum), pl.dtype_of(number))


def lowest(number: pl.Expr, within: str = "note") -> pl.Expr:
    return pl.map_batches([number, within], partial(of_each_group, np.minimum), pl.dtype_of(number))


def of_each_group(choose: np.ufunc, columns: Sequence[pl.Series]) -> pl.Series:
    numbers, groups = columns
    owners, known = groups.filter(numbers.is_not_null()).to_numpy().astype(np.intp), numbers.drop_nulls().to_numpy()
    chosen = np.zeros(1 + groups.to_numpy().max(initial=0), known.dtype)
    has_one = np.zeros(chosen.size, bool)
    chosen[owners], has_one[owners] = known, True
    choose.at(chosen, owners, known)
    return pl.Series(chosen).set(pl.Series(~has_one), None).gather(groups)
