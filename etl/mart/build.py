"""The night's mart: which steps it keeps, and the version of what they mean."""

from collections.abc import Mapping, Sequence
from functools import cache

import polars as pl

import sql
from etl.budget import in_bytes
from etl.concepts.library import Library
from etl.concepts.scores import score_table
from etl.concepts.tables import code_table
from etl.fingerprint import code_fingerprint, fingerprint
from etl.mart.own_indicators import OwnIndicator, indicator_list, own_answers
from etl.mart.runner import Runner
from etl.mart.scope import HASHES
from etl.mart.steps import all_steps, lineage
from etl.settings import Settings
from etl.store.rebuilds import LOG
from etl.store.warehouse import Connection, scalar, set_variables

BYTES_A_FINDING = 800  # Of a slice's timeline. A quarter of it was enough, on two cores.


def kept(*ways: str) -> list[str]:
    return [name for name, step in all_steps().items() if step.kept in ways]


def concept_lists(library: Library) -> dict[str, pl.DataFrame]:
    families = {name: library.family(name) for name in library.nightly}
    drugs = [*library.drugs, *library.drug_classes]  # A prescription may name only the class.
    groups = {drug: [name for name, family in families.items() if drug in family] for drug in drugs}
    drug_groups = pl.DataFrame({"drug": list(groups), "groups": list(groups.values())})
    return {"list_codes": code_table(library), "list_scores": score_table(), "list_drug_groups": drug_groups}


def prepare(
    night: Runner, settings: Settings, run_id: int, inputs: Mapping[str, pl.DataFrame], own: Sequence[OwnIndicator]
) -> None:
    """`inputs` come from outside the warehouse."""
    cohort = settings.cohort
    variables = {"af_codes": cohort.af_codes, "af_from": cohort.af_from, "cardiology": cohort.cardiology_pattern}
    set_variables(night.con, run_id=run_id, configured=list(settings.sources), **variables)
    night.give(**inputs, list_indicators=indicator_list(own))


def build_mart(night: Runner, targets: Sequence[str], own: Sequence[OwnIndicator] = ()) -> None:
    """These tables for all patients, with no account of what changed. After `prepare`, and the readings."""
    night.slices = slices_needed(night)
    night.give(own_answers=own_answers(night, own))
    night.build(*targets)


def slices_needed(night: Runner) -> int:
    """Lists cannot go to disk, so AF patients' are gathered in slices. Each scans all findings, so fewer is faster."""
    night.build("timeline")
    needed = BYTES_A_FINDING * scalar(night.con, "SELECT count(*) FROM timeline")
    return 1 + needed // in_bytes(scalar(night.con, "SELECT current_setting('memory_limit')"))


@cache
def steps_version(*targets: str) -> str:
    """Follows what these steps and those before them mean: not their comments, nor any other step."""
    names = sorted(lineage(targets))
    lists = [sql.read_list(name[5:]).rows() for name in names if sql.list_path(name[5:]).exists()]
    return fingerprint(code_fingerprint("sql/macros.sql", *(f"sql/*/{name}.sql" for name in names)), lists)


def mart_tables(con: Connection) -> list[str]:
    query = "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'mart' AND database_name = current_database()"
    return sorted(name for (name,) in con.execute(query).fetchall())


def published_tables(con: Connection) -> list[str]:
    return [table for table in mart_tables(con) if table not in (*kept("private"), "audit_disagreements", HASHES, LOG)]


def stay_tables() -> list[str]:
    """The published tables whose rows change only with a rebuilt stay."""
    return [name for name in kept("published") if all_steps()[name].is_per_patient]
