"""What each run read, checked and found. It is kept whether or not the run succeeds."""

from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any

import polars as pl

import sql
from etl import VERSION
from etl.store.warehouse import Connection, insert, scalar, set_variables

SUCCEEDED = ("done", "unchanged")
HISTORY_TABLES = ("runs", "data_checks", "qi_history")


def now() -> datetime:
    """All times are UTC."""
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)


@dataclass(frozen=True)
class CheckResult:
    source: str
    check_name: str
    table_name: str
    severity: str
    status: str
    observed: float | None
    detail: str | None

    @property
    def failed(self) -> bool:
        return self.status in ("fail", "error")

    def __str__(self) -> str:
        return f"{self.source}: check {self.check_name} failed: {self.detail}"


@dataclass
class Run:
    run_id: int
    command: str
    started_at: datetime
    sources: dict[str, dict[str, Any]]  # Each source's further columns in `runs`.
    checks: list[CheckResult] = field(default_factory=list)


def start_run(con: Connection, command: str, sources: list[str]) -> Run:
    con.execute("UPDATE state.runs SET status = 'interrupted' WHERE status = 'running'")
    run_id = scalar(con, "SELECT coalesce(max(run_id), 0) + 1 FROM state.runs")
    run = Run(run_id, command, now(), {source: {} for source in sources})
    record_run(con, run, "running")
    return run


def record_run(con: Connection, run: Run, status: str) -> None:
    shared = {
        "run_id": run.run_id,
        "command": run.command,
        "status": status,
        "started_at": run.started_at,
        "finished_at": None if status == "running" else now(),
        "afqi_version": VERSION,
    }
    for table in ("runs", "data_checks"):
        con.execute(f"DELETE FROM state.{table} WHERE run_id = ?", [run.run_id])
    insert(con, "state.runs", pl.DataFrame([own | shared | {"source": name} for name, own in run.sources.items()]))
    if run.checks:
        checks = pl.DataFrame(map(asdict, run.checks), infer_schema_length=None)
        insert(con, "state.data_checks", checks.with_columns(run_id=run.run_id))


def record_headlines(con: Connection) -> None:
    con.execute(f"INSERT INTO state.qi_history BY NAME {sql.query('summaries/qi_history_rows')}")


def copy_history_to_mart(con: Connection) -> None:
    for table in HISTORY_TABLES:
        con.execute(f"CREATE OR REPLACE TABLE mart.{table} AS FROM state.{table} ORDER BY run_id, source")


def last_totals(con: Connection, source: str) -> dict[str, Any]:
    query = "FROM state.runs WHERE source = ? AND status IN ? ORDER BY run_id DESC LIMIT 1"
    return next(iter(con.sql(query, params=[source, list(SUCCEEDED)]).pl().to_dicts()), {})


def totals(con: Connection, source: str) -> dict[str, Any]:
    set_variables(con, source=source)
    return con.sql(sql.query("checks/totals")).pl().row(0, named=True)


def standing_checks(con: Connection) -> list[CheckResult]:
    """The checks on the data as it stands: those of the run that built the mart."""
    query = """
        SELECT * EXCLUDE (run_id) FROM state.data_checks
        WHERE run_id = (SELECT max(run_id) FROM state.runs WHERE status IN ?) AND table_name <> 'feed'
    """
    return [CheckResult(*row) for row in con.execute(query, [list(SUCCEEDED)]).fetchall()]
