"""The night's own SQL on a few stays, in a scratch database: without decisions, or with auditors for a reader."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import polars as pl

from etl.store.mart import ANSWER_STEPS, SCRATCH, Steps, run_steps
from etl.store.reviews import DECISIONS
from etl.store.warehouse import Connection, connect, registered, scalar, set_variables
from etl.validation.questions import AUDIT_TICKS

STAY = ["source", "stay_id"]
NO_DECISIONS = pl.DataFrame(schema=DECISIONS)


@contextmanager
def replayed(con: Connection, tables: Mapping[str, pl.DataFrame], steps: Steps) -> Iterator[Connection]:
    with connect() as scratch:
        scratch.execute("CREATE SCHEMA mart; SET search_path = 'main,mart'")
        set_variables(scratch, run_id=0, af_from=scalar(con, "SELECT getvariable('af_from')"))
        for name, rows in tables.items():
            scratch.register(name, rows.to_arrow())
        run_steps(scratch, steps)
        yield scratch


@contextmanager
def without_decisions(con: Connection) -> Iterator[Connection]:
    """The stays that reviewers have decided on, as the machine alone sees them."""
    stays = con.sql("SELECT source, stay_id FROM mart.stay_findings WHERE reviewed_fields IS NOT NULL").pl()
    tables = {"machine_findings": rows_of(con, "machine_findings", stays), "decisions": NO_DECISIONS}
    with replayed(con, tables, ANSWER_STEPS) as scratch:
        yield scratch


@contextmanager
def as_audited(con: Connection, items: pl.DataFrame) -> Iterator[Connection]:
    """Answered stays, with the auditors' reading in place of the machine's. Codes and records stay as they are."""
    answers = pl.DataFrame([as_reading(json.loads(each)) for each in items["answers"]], infer_schema_length=None)
    answers = answers.hstack(items.select(*STAY, "letters_hash"))
    tables = {name: rows_of(con, name, items) for name in ("candidates", "coded_history", "stay_notes")}
    read = rows_of(con, "text_findings", items)
    known = {name: kind for name, kind in read.schema.items() if name in answers.columns}
    tables["text_findings"] = read.update(answers.select(*known).cast(pl.Schema(known)), on=STAY, include_nulls=True)
    # The score goes in as a decision, since stay_findings.sql knows how to read its label.
    tables["decisions"] = answers.select(*STAY, "letters_hash", field=pl.lit("score"), value="score")
    with replayed(con, tables, (("findings/machine_findings", SCRATCH), *ANSWER_STEPS)) as scratch:
        yield scratch


def as_reading(answers: Mapping[str, str]) -> dict[str, Any]:
    """One stay's answers under the column names of text_findings.sql, and its `score`."""
    given = {name: answer for name, answer in answers.items() if answer not in ("none", "unspecified")}
    has_af = answers["af"] == "true"
    return {
        **{name: answers[name] == "true" for name in (*AUDIT_TICKS, "anticoagulant")},
        "af_rules": has_af,
        "af_model": None,
        "rules_type": given.get("af_type") if has_af else None,
        "model_type": None,
        "score": given.get("score", "va" if "va" in given else "none"),
        "stated_va": int(given["va"]) if given.get("va", "").isdigit() else None,
        "antiarrhythmic": "true" in (answers["antiarrhythmic"], answers["class_ic"]),
        "no_anticoagulant_reason": given.get("no_anticoagulant_reason"),
        "age": int(given["age"]) if "age" in given else None,
        "sex": given.get("sex"),
    }


def rows_of(con: Connection, table: str, stays: pl.DataFrame) -> pl.DataFrame:
    with registered(con, "wanted_stays", stays.select(STAY)):
        return con.sql(f"FROM {table} SEMI JOIN wanted_stays USING (source, stay_id)").pl()
