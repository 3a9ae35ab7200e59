"""Running checks through Great Expectations, on narrow frames that hold no text."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import polars as pl

from etl.store.history import CheckResult
from expectations.validator_process import ask_validator

OF_EACH_VALUE = ("ExpectColumnValuesToBeInSet", "ExpectColumnValuesToBeBetween", "ExpectColumnValuesToMatchRegex")


@dataclass(frozen=True)
class Check:
    name: str
    table: str
    blocks: bool
    fault: str  # The cause and the cure.
    expectation: str
    arguments: Mapping[str, Any] = field(default_factory=dict)

    @property
    def columns(self) -> list[str]:
        return [name for key, name in self.arguments.items() if key.startswith("column")]

    def result(self, source: str, status: str, observed: float | None = None, detail: str | None = None) -> CheckResult:
        return CheckResult(source, self.name, self.table, "block" if self.blocks else "warn", status, observed, detail)


class Outcome(NamedTuple):
    success: bool
    faulty_rows: int | None
    first_faulty_row: int


def run_checks(source: str, checks: Sequence[Check], frames: Mapping[str, pl.DataFrame]) -> list[CheckResult]:
    return [
        run_check(source, check, frame) for table, frame in frames.items() for check in checks if check.table == table
    ]


def run_check(source: str, check: Check, frame: pl.DataFrame) -> CheckResult:
    first = frame[check.columns[0]]
    if not first.count():
        return check.result(source, "not_applicable")
    # A table of one row holds figures, and its check observes the figure; elsewhere, the number of faulty rows.
    is_figure = check.table in ("volume", "prevalence")
    if has_only_good_values(check, first):
        return check.result(source, "pass", first[0] if is_figure else 0)
    outcome = validate(check.expectation, check.arguments, frame.select(check.columns))
    if outcome.faulty_rows is None:
        return check.result(source, "error", detail="Great Expectations could not run this check.")
    observed = first[0] if is_figure else outcome.faulty_rows
    if outcome.success:
        return check.result(source, "pass", observed)
    if "row_number" in frame:  # So that a message names the first faulty row, and the same one each night.
        frame = frame.sort("file", "row_number")
        outcome = validate(check.expectation, check.arguments, frame.select(check.columns))
    row = frame.row(outcome.first_faulty_row, named=True)
    fault = check.fault.format(**row, observed=observed, source=source)
    return check.result(source, "fail", observed, fault if is_figure else place(row, observed, frame.height) + fault)


def has_only_good_values(check: Check, column: pl.Series) -> bool:
    """Most checks ask the same of the same few values, such as that all are true. That is validated once."""
    if check.expectation not in OF_EACH_VALUE:
        return False
    arguments = {**check.arguments, "column": "value", "mostly": 1}
    return all_pass(check.expectation, json.dumps(arguments), tuple(column.drop_nulls().unique().sort()), column.dtype)


@lru_cache(maxsize=256)
def all_pass(expectation: str, arguments: str, values: tuple[Any, ...], kind: pl.DataType) -> bool:
    return validate(expectation, json.loads(arguments), pl.Series("value", values, kind).to_frame()).success


def validate(expectation: str, arguments: Mapping[str, Any], frame: pl.DataFrame) -> Outcome:
    return Outcome(**ask_validator(expectation, dict(arguments), frame.to_arrow()))


def place(row: Mapping[str, Any], count: int, rows: int) -> str:
    where = ", ".join(filter(None, [row.get("file"), row.get("row_number") and f"row {row['row_number']}"]))
    return f"{where} ({count:,} of {rows:,} in all): " if where else f"{count:,} of {rows:,}: "
