"""The n2c2 2018 metric: the mean of the F1 for `met` and the F1 for `not met`."""

from typing import NamedTuple

import polars as pl


class Score(NamedTuple):
    micro: float  # Over all answers at once.
    macro: float  # The mean over criteria.
    criteria: pl.DataFrame  # criterion, truly_met, missed, wrongly_met, f1


def score(answers: pl.DataFrame) -> Score:
    """`answers` has `criterion`, `truth` and `met`. Unknown counts as not met, as the task has no third answer."""
    truth, met = pl.col("truth"), pl.col("met").fill_null(False)

    def f1(answer: bool) -> pl.Expr:
        right, given = ((truth == answer) & (met == answer)).sum(), (truth == answer).sum() + (met == answer).sum()
        return (2 * right / given).fill_nan(0)  # As in the task, an answer that never occurs scores 0.

    overall = (f1(True) + f1(False)) / 2
    criteria = answers.group_by("criterion", maintain_order=True).agg(
        truly_met=truth.sum(), missed=(truth & ~met).sum(), wrongly_met=(~truth & met).sum(), f1=overall
    )
    return Score(answers.select(overall).item(), criteria.select(pl.mean("f1")).item(), criteria)
