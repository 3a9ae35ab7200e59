"""Running checks through Great Expectations, on narrow frames that hold no text."""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import polars as pl

from etl.store.history import CheckResult

# Only the position of one failing row is asked for: the full format copies the values.
RESULT_FORMAT = {"result_format": "SUMMARY", "partial_unexpected_count": 1}


@dataclass(frozen=True)
class Check:
    name: str
    table: str
    blocks: bool
    fault: str  # The cause and the cure.
    expectation: str
    arguments: Mapping[str, Any] = field(default_factory=dict)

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


def run_checks(source: str, checks: Iterable[Check], frames: Mapping[str, pl.DataFrame]) -> list[CheckResult]:
    return [
        result
        for table, frame in frames.items()
        for result in check_table(source, [check for check in checks if check.table == table], frame)
    ]


def check_table(source: str, checks: list[Check], frame: pl.DataFrame) -> list[CheckResult]:
    def applies(check: Check) -> bool:
        column = check.arguments.get("column") or check.arguments["column_A"]
        return frame[column].count() > 0

    if "row_number" in frame:  # So that a message names the first faulty row, and the same one each night.
        frame = frame.sort("file", "row_number")
    outcomes = validate([check for check in checks if applies(check)], frame)
    return [
        interpret(source, check, outcomes[check.name], frame)
        if applies(check)
        else check.result(source, "not_applicable")
        for check in checks
    ]


def validate(checks: list[Check], frame: pl.DataFrame) -> dict[str, Any]:
    if not checks:
        return {}
    definition = start_importing().result()
    import great_expectations as gx

    expectations = [
        getattr(gx.expectations, check.expectation)(**check.arguments, meta={"name": check.name}) for check in checks
    ]
    batch = definition.get_batch({"dataframe": frame.drop("file", "row_number", strict=False).to_pandas()})
    outcome = batch.validate(gx.ExpectationSuite("checks", expectations), result_format=RESULT_FORMAT)
    return {each.expectation_config.meta["name"]: each for each in outcome.results}


def interpret(source: str, check: Check, outcome: Any, frame: pl.DataFrame) -> CheckResult:
    if "unexpected_count" not in outcome.result:
        return check.result(source, "error", detail="Great Expectations could not run this check.")
    # A table of one row holds figures, and its check observes the figure; elsewhere, the number of faulty rows.
    is_figure = check.table in ("volume", "prevalence")
    observed = frame[check.arguments["column"]][0] if is_figure else outcome.result["unexpected_count"]
    if outcome.success:
        return check.result(source, "pass", observed)
    row = frame.row(outcome.result["partial_unexpected_index_list"][0], named=True)
    fault = check.fault.format(**row, observed=observed, source=source)
    return check.result(source, "fail", observed, fault if is_figure else place(row, observed, frame.height) + fault)


def place(row: Mapping[str, Any], count: int, rows: int) -> str:
    where = ", ".join(filter(None, [row.get("file"), row.get("row_number") and f"row {row['row_number']}"]))
    return f"{where} ({count:,} of {rows:,} in all): " if where else f"{count:,} of {rows:,}: "
