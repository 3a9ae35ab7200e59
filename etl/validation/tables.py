"""The audit's tables. Without an audit they are empty, and cost nothing."""

import polars as pl

from etl.mart.runner import Runner
from etl.store.audits import Audits
from etl.store.warehouse import insert, scalar
from etl.workspace import Workspace

TABLES = {
    "validation": """
        source VARCHAR, population VARCHAR, finding VARCHAR, measure VARCHAR, estimate DOUBLE, ci_low DOUBLE,
        ci_high DOUBLE, audited BIGINT, disagreements BIGINT, cases BIGINT, run_id INTEGER
    """,
    "qi_corrected": """
        source VARCHAR, population VARCHAR, indicator VARCHAR, machine_proportion DOUBLE, proportion DOUBLE,
        ci_low DOUBLE, ci_high DOUBLE, audited BIGINT, disagreements BIGINT, unanswered BIGINT, stays_covered BIGINT,
        stays_not_covered BIGINT, run_id INTEGER
    """,
    # Private. `kind` is finding or indicator.
    "audit_disagreements": "source VARCHAR, stay_id VARCHAR, kind VARCHAR, name VARCHAR, run_id INTEGER",
}


def add_validation(night: Runner, workspace: Workspace, items: pl.DataFrame) -> None:
    con = night.con
    for table, columns in TABLES.items():
        con.execute(f"CREATE OR REPLACE TABLE mart.{table} ({columns})")
    if items["answers"].count() == 0:
        return
    from etl.validation.comparison import compare

    run_id = scalar(con, "SELECT getvariable('run_id')")
    for table, rows in zip(TABLES, compare(night, Audits(workspace).frame(), items), strict=True):
        if rows:
            insert(con, f"mart.{table}", pl.DataFrame(rows, infer_schema_length=None).with_columns(run_id=run_id))
