"""Building the mart: each step is one SQL file, and may read the steps before it."""

from collections.abc import Iterable, Mapping

import polars as pl

import sql
from etl.settings import Settings
from etl.store.warehouse import Connection, set_variables

VIEW, SCRATCH, MART = "TEMP VIEW", "TEMP TABLE", "TABLE"

Steps = Iterable[tuple[str, str]]

MACHINE_STEPS: Steps = (
    ("findings/stay_records", VIEW),
    ("findings/code_concepts", SCRATCH),
    ("findings/coded_concepts", SCRATCH),
    ("findings/coded_history", SCRATCH),
    ("findings/candidates", SCRATCH),
    ("findings/stay_notes", MART),
    ("findings/lasting_drugs", SCRATCH),
    ("findings/text_findings", VIEW),
    ("findings/machine_findings", SCRATCH),
)
# From the tables `machine_findings` and `decisions` to each indicator's answer for each stay.
ANSWER_STEPS: Steps = (
    ("findings/stay_findings", MART),
    ("findings/risk_factors", VIEW),
    ("findings/score_points", VIEW),
    ("findings/af_stays", SCRATCH),
    ("indicator_answers", VIEW),
    ("summaries/qi_stays", MART),
)
RESULT_STEPS: Steps = (
    ("findings/cohort", MART),
    ("findings/cohort_attrition", MART),
    ("findings/af_flags", MART),
    ("findings/scores", MART),
    ("findings/score_evidence", MART),
    ("findings/coding_audit", MART),
    ("summaries/headline_populations", VIEW),
    ("summaries/qi_proportions", MART),
    ("summaries/qi_monthly", MART),
    ("summaries/score_distribution", MART),
    ("summaries/indicators", MART),
    ("summaries/headlines", MART),
)
PRIVATE_TABLES = ("stay_findings", "stay_notes")  # For the review page and for training; never published.


def indicator_names() -> list[str]:
    return pl.read_csv(sql.list_path("indicators"), glob=False)["indicator"].to_list()


def step_query(name: str) -> str:
    if name != "indicator_answers":
        return sql.query(name)
    answers = (
        f"SELECT '{each}' AS indicator, * FROM ({sql.query(f'indicators/{each}')})" for each in indicator_names()
    )
    return "\nUNION ALL BY NAME\n".join(answers)


def run_steps(con: Connection, steps: Steps) -> None:
    """Tables of the mart get the variable `run_id` as their last column."""
    con.execute(sql.query("macros"))
    for name, kind in steps:
        table, query = name.rpartition("/")[2], step_query(name)
        if kind == MART:
            table, query = f"mart.{table}", f"SELECT *, getvariable('run_id')::INTEGER AS run_id FROM ({query})"
        con.execute(f"CREATE OR REPLACE {kind} {table} AS {query}")


def build_mart(con: Connection, settings: Settings, run_id: int, inputs: Mapping[str, pl.DataFrame]) -> None:
    """`inputs` are the tables from outside the warehouse: readings, evidence, predictions and decisions."""
    cohort = settings.cohort
    set_variables(
        con,
        run_id=run_id,
        configured=list(settings.sources),
        af_codes=cohort.af_codes,
        af_from=cohort.af_from,
        cardiology=cohort.cardiology_pattern,
    )
    con.execute("CREATE OR REPLACE TEMP TABLE sources AS FROM state.sources WHERE source IN getvariable('configured')")
    for name, rows in inputs.items():
        con.register(name, rows.to_arrow())
    run_steps(con, (*MACHINE_STEPS, *ANSWER_STEPS, *RESULT_STEPS))


def mart_tables(con: Connection) -> list[str]:
    query = "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'mart' AND database_name = current_database()"
    return sorted(name for (name,) in con.execute(query).fetchall())


def published_tables(con: Connection) -> list[str]:
    return [table for table in mart_tables(con) if table not in PRIVATE_TABLES]
