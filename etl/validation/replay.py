"""The night's own steps on a few stays, in a scratch database: without decisions, or with auditors for a reader."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import polars as pl

from etl.mart.runner import Runner
from etl.mart.steps import all_steps, lineage
from etl.store.reviews import DECISIONS
from etl.store.warehouse import connect, registered, scalar

STAY = ["source", "stay_id"]
TARGETS = ("qi_stays", "validated_findings")
OTHER_STAYS = ("earlier_findings", "patient_findings", "outcomes")
# An auditor's one tick stands for all the findings that the machine derives it from.
TICKED_AS = {"structural_heart_disease": "cardiomyopathy", "other_anticoagulant_indication": "other_indication"}
ALSO_ANSWERED = ("coronary_disease", "rhythm_procedure")


@contextmanager
def replayed(night: Runner, stays: pl.DataFrame, claims: pl.DataFrame) -> Iterator[Runner]:
    """Only the steps that follow from the claims are built again. The others, and other stays, are the night's."""
    again = {"claims", "decisions"}
    for name in lineage(TARGETS, ["claims", *OTHER_STAYS]):
        if name in all_steps() and name not in OTHER_STAYS and again.intersection(all_steps()[name].inputs):
            again.add(name)
    given = {
        name: rows_of(night, name, stays)
        for name in lineage(TARGETS, night.built - again | {"claims"})
        if name not in again
    }
    given |= {"claims": claims, "decisions": pl.DataFrame(schema=DECISIONS)}
    with connect() as scratch:
        scratch.execute("CREATE SCHEMA mart; SET search_path = 'main,mart'")
        runner = Runner(scratch, given, run_id=0, af_from=scalar(night.con, "SELECT getvariable('af_from')"))
        runner.build(*TARGETS)
        yield runner


def audited_claims(night: Runner, items: pl.DataFrame) -> pl.DataFrame:
    """The auditors' reading in place of the rules' and the models'. Codes and records stay as they are."""
    rows = [
        (source, stay_id, finding, value)
        for source, stay_id, answers in items.select(*STAY, "answers").iter_rows()
        for finding, value in as_findings(json.loads(answers)).items()
    ]
    answered = pl.DataFrame(rows, dict.fromkeys([*STAY, "finding", "value"], pl.String), orient="row")
    claims, is_read = rows_of(night, "claims", items), pl.col("origin").is_in(["text", "model"])
    others = [claims.remove(is_read), claims.filter(is_read).join(answered, on=[*STAY, "finding"], how="anti")]
    number = pl.col("value").cast(pl.Float64, strict=False)
    read = answered.drop_nulls("value").with_columns(number=number, origin=pl.lit("text"), admitted=True)
    return pl.concat([*others, read], how="diagonal")


def as_findings(answers: Mapping[str, str]) -> dict[str, str | None]:
    """None where the letters do not say."""
    given = {TICKED_AS.get(name, name): None if answer == "none" else answer for name, answer in answers.items()}
    va = given.pop("va")
    return (
        dict.fromkeys(ALSO_ANSWERED)
        | given
        | {
            "af_type": given["af_type"] if given["af"] == "true" else None,
            "score": given["score"] or (va and "va"),
            "stated_va": None if va == "blank" else va,
            "antiarrhythmic": "true" if given["class_ic"] == "true" else given["antiarrhythmic"],
        }
    )


def rows_of(night: Runner, table: str, stays: pl.DataFrame) -> pl.DataFrame:
    if "stay_id" not in night.con.sql(f"FROM {table}").columns:
        return night.frame(table)
    with registered(night.con, "wanted_stays", stays.select(STAY)):
        return night.con.sql(f"FROM {table} SEMI JOIN wanted_stays USING (source, stay_id)").pl()
