"""Why each headline moved: an account that adds up from the old figure to the new."""

from collections.abc import Iterator
from datetime import date
from typing import Any

import polars as pl

from etl.publish.published import read_table
from etl.settings import load_settings
from etl.workspace import Workspace

CAUSES = {
    "new_stay": "new stays",
    "removed_stay": "stays that left the cohort",
    "letter": "new or changed letters",
    "codes": "new or changed codes",
    "records": "changed labs, prescriptions or stay records",
    "other_stay": "the patient's other stays",
    "follow_up": "a year of follow-up completed",
    "decision": "reviewers' decisions",
    "model": "another model",
    "rules": "other rules or definitions",
    "settings": "other settings",
}


def changes(workspace: Workspace, since: date | None) -> str:
    """From the figures that stood when the day `since` began, in UTC; without it, from those before the last change."""
    folder = load_settings(workspace).publish.folder
    history, changed = (read_table(folder / f"{name}.parquet", ()) for name in ("qi_history", "qi_changes"))
    lines = []
    for (source,), runs in history.sort("source", "run_id", maintain_order=True).group_by(
        "source", maintain_order=True
    ):
        own, last = changed.filter(source=source), runs["run_id"][-1]
        earlier = pl.col("run_at").dt.date() < since if since else pl.col("run_id") < (own["run_id"].max() or last)
        first = runs.filter(earlier)["run_id"].max() or runs["run_id"][0]
        old, new = runs.filter(run_id=first), runs.filter(run_id=last)
        moves = own.filter(pl.col("run_id") > first)
        span = f"from {when(old)} to {when(new)}" if first < last else f"since {when(new)}"
        lines += ["", f"{source}, {new['population'][0]} stays: {span}"]
        lines += list(accounts(old, new, moves)) or ["  No answer changed."]
    return "\n".join(lines[1:])


def when(run: pl.DataFrame) -> str:
    return "run {run_id} ({run_at:%Y-%m-%d %H:%M} UTC)".format(**run.row(0, named=True))


def counted(*answers: str) -> pl.Expr:
    before, after = (
        (pl.col(side).is_in(answers) & pl.col(f"in_headline_{side}")).sum().cast(pl.Int64)
        for side in ("before", "after")
    )
    return after - before


def accounts(old: pl.DataFrame, new: pl.DataFrame, moves: pl.DataFrame) -> Iterator[str]:
    in_figure = [pl.col(side).is_in(["met", "not_met"]) & pl.col(f"in_headline_{side}") for side in ("before", "after")]
    by_cause = (
        moves.filter(pl.any_horizontal(in_figure))
        .group_by("indicator", "cause")
        .agg(numerator=counted("met"), denominator=counted("met", "not_met"), stays=pl.col("stay_id").n_unique())
        .sort("cause")
    )
    olds, news = (rows.rows_by_key("indicator", named=True, unique=True) for rows in (old, new))
    for indicator in news | olds:
        start, end = (rows.get(indicator, {"numerator": 0, "denominator": 0}) for rows in (olds, news))
        causes = by_cause.filter(indicator=indicator)
        lines = [line(row["numerator"], row["denominator"], described(row)) for row in causes.to_dicts()]
        # Erasing a patient takes their rows out of qi_changes too.
        rest = [end[count] - start[count] - int(causes[count].sum()) for count in ("numerator", "denominator")]
        if any(rest):
            lines.append(line(rest[0], rest[1], "erased patients, or runs that kept no account"))
        if lines:
            yield from (f"  {indicator}", figure(start, "before"), *lines, figure(end, "now"))


def described(row: dict[str, Any]) -> str:
    return f"{CAUSES[row['cause']]} ({row['stays']:,} {'stay' if row['stays'] == 1 else 'stays'})"


def line(numerator: int, denominator: int, cause: str) -> str:
    return f"{numerator:>+12,}    {denominator:<+9,}{cause}"


def figure(row: dict[str, Any], label: str) -> str:
    share = f", {row['numerator'] / row['denominator']:.1%}" if row["denominator"] else ""
    return f"{row['numerator']:>12,} of {row['denominator']:<9,}{label}{share}"
