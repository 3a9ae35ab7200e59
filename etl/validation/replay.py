"""The night's own steps on a few stays, in a scratch database: without decisions, or with auditors for a reader."""

from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from etl.mart.runner import Runner
from etl.mart.steps import all_steps, lineage
from etl.store.reviews import DECISIONS
from etl.store.warehouse import connect, registered, scalar

STAY = ["source", "stay_id"]
TARGETS = ("qi_stays", "validated_findings")
OTHER_STAYS = ("earlier_findings", "patient_findings", "outcomes")


@contextmanager
def replayed(night: Runner, stays: pl.DataFrame, claims: pl.DataFrame) -> Iterator[Runner]:
    """Only the steps that follow from the claims are built again. The others, and other stays, are the night's."""
    again = {"claims", "decisions"}
    for name in lineage(TARGETS, ["claims", *OTHER_STAYS]):
        if name in all_steps() and name not in OTHER_STAYS and again.intersection(all_steps()[name].inputs):
            again.add(name)
    inputs = {each for name in again - {"claims", "decisions"} for each in all_steps()[name].inputs} - again
    given = {name: rows_of(night, name, stays) for name in inputs - {"patient_findings"}}
    # No patient's latest state is an answer, so its columns are enough.
    latest = night.con.sql("FROM judged_care LIMIT 0").pl().select(all_steps()["patient_findings"].columns)
    given |= {"claims": claims, "decisions": pl.DataFrame(schema=DECISIONS), "patient_findings": latest}
    with connect() as scratch:
        scratch.execute("CREATE SCHEMA mart; SET search_path = 'main,mart'")
        runner = Runner(scratch, given, run_id=0, af_from=scalar(night.con, "SELECT getvariable('af_from')"))
        runner.build(*TARGETS)
        yield runner


def claims_of(night: Runner, stays: pl.DataFrame) -> pl.DataFrame:
    """From `findings`, as a night makes `claims` only for the patients whom it rebuilds."""
    findings = rows_of(night, "findings", stays).remove(origin="review")
    return findings.with_columns(admitted=pl.col("precedence").is_not_null()).select(all_steps()["claims"].columns)


def rows_of(night: Runner, table: str, stays: pl.DataFrame) -> pl.DataFrame:
    night.build(table)
    if "stay_id" not in night.con.sql(f"FROM {table}").columns:
        return night.frame(table)
    with registered(night.con, "wanted_stays", stays.select(STAY)):
        return night.con.sql(f"FROM {table} SEMI JOIN wanted_stays USING (source, stay_id)").pl()
