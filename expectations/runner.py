"""Running checks through Great Expectations, on narrow frames that hold no text."""

import json
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

import polars as pl

from etl.store.history import CheckResult

# Only the position of one failing row is asked for: the full format copies the values.
RESULT_FORMAT = {"result_format": "SUMMARY", "partial_unexpected_count": 1}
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


@cache
def start_importing() -> Future[Any]:
    """Great Expectations takes seconds to import, in which DuckDB and Polars can work. Gives its batch definition."""
    import pandas  # noqa: F401  DuckDB and PyArrow look for it too, and must not find it half imported.

    return ThreadPoolExecutor(1).submit(batch_definition)


def batch_definition() -> Any:
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    import great_expectations as gx
    from great_expectations.data_context.types import base

    config = base.DataContextConfig(
        store_backend_defaults=base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        progress_bars=base.ProgressBarsConfig(globally=False),
        analytics_enabled=False,
    )
    context = gx.get_context(project_config=config, mode="ephemeral")
    return (
        context.data_sources.add_pandas("afqi").add_dataframe_asset("table").add_batch_definition_whole_dataframe("all")
    )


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
    if "unexpected_count" not in outcome.result:
        return check.result(source, "error", detail="Great Expectations could not run this check.")
    observed = first[0] if is_figure else outcome.result["unexpected_count"]
    if outcome.success:
        return check.result(source, "pass", observed)
    if "row_number" in frame:  # So that a message names the first faulty row, and the same one each night.
        frame = frame.sort("file", "row_number")
        outcome = validate(check.expectation, check.arguments, frame.select(check.columns))
    row = frame.row(outcome.result["partial_unexpected_index_list"][0], named=True)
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
    return bool(validate(expectation, json.loads(arguments), pl.Series("value", values, kind).to_frame()).success)


def validate(expectation: str, arguments: Mapping[str, Any], frame: pl.DataFrame) -> Any:
    definition = start_importing().result()
    import great_expectations as gx

    suite = gx.ExpectationSuite("checks", [getattr(gx.expectations, expectation)(**arguments)])
    batch = definition.get_batch({"dataframe": frame.to_pandas()})
    return batch.validate(suite, result_format=RESULT_FORMAT).results[0]


def place(row: Mapping[str, Any], count: int, rows: int) -> str:
    where = ", ".join(filter(None, [row.get("file"), row.get("row_number") and f"row {row['row_number']}"]))
    return f"{where} ({count:,} of {rows:,} in all): " if where else f"{count:,} of {rows:,}: "
