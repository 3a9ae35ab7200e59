"""One stay as the page shows it: each answer with its grounds, and the points of the score."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import polars as pl

import sql
from etl.mart.letters import SKIMMED
from etl.store.warehouse import Connection, connect
from etl.validation.questions import FINDINGS, RISK_FACTORS, VERDICTS, Question
from jobs.review.night import Night, Stay

Row = dict[str, Any]


@dataclass(frozen=True)
class Finding:
    field: str
    question: Question
    machine: str | None
    claims: list[Row]  # What the codes, the letters and so on each say.
    decision: Row | None  # The last that stands, for whichever letters.
    holds: bool

    @property
    def value(self) -> str | None:
        return self.decision["value"] if self.decision and self.holds else self.machine

    @property
    def to_confirm(self) -> str | None:
        """What one key saves: a reviewer's answer, also a lapsed one, before the machine's.

        AF that only the codes show takes an outright Yes, as that says that the letters support the codes.
        """
        if self.decision:
            return self.decision["value"]
        return None if self.field == "af" and self.claims and self.claims[0]["origin"] == "code" else self.machine


def findings_of(stay: Stay, night: Night, decisions: list[Row]) -> dict[str, Finding]:
    """`decisions` are the stay's that stand, oldest first."""
    last = {decision["field"]: decision for decision in decisions}
    claims: dict[str, list[Row]] = {field: [] for field in FINDINGS}
    said = night.claims_of(stay)
    was_skimmed = SKIMMED in said["finding"]
    for claim in said.remove(finding=SKIMMED).to_dicts():
        as_typed = FINDINGS[claim["finding"]].parse(claim["value"])
        claims[claim["finding"]].append(claim | {"value": as_typed or claim["value"]})
    findings = {}
    for field, own in claims.items():
        was_looked_for = stay["has_note"] or (stay["icd_version"] and field in RISK_FACTORS)
        silence = FINDINGS[field].silence if was_looked_for and not was_skimmed else None
        machine = next((claim["value"] for claim in own if claim["precedence"] is not None), silence)
        holds = field in last and last[field]["letters_hash"] == stay["letters_hash"]
        findings[field] = Finding(field, FINDINGS[field], machine, own, last.get(field), holds)
    return findings


def verdicts_of(entries: pl.DataFrame, decisions: list[Row]) -> dict[str, Finding]:
    """What a stay's standing entries propose. The one claim of each is its entry."""
    last, verdicts = {decision["field"]: decision for decision in decisions}, {}
    for field, question in VERDICTS.items():
        own = entries.filter(field=field).to_dicts()
        if own or field in last:  # A decision on what is no longer proposed can still be undone.
            verdicts[field] = Finding(field, question, None, own, last.get(field), not own or bool(own[0]["value"]))
    return verdicts


def values_of(findings: dict[str, Finding]) -> dict[str, str | None]:
    return {field: finding.value for field, finding in findings.items()}


@cache
def in_memory() -> Connection:
    """Starting a database takes longer than all else on a page."""
    return connect()


def points_of(stays: list[dict[str, str | None]]) -> list[Row]:
    """From each stay's values, by the night's own SQL, so with the decisions that no run has applied yet."""
    values = pl.DataFrame(stays, schema=dict.fromkeys([*RISK_FACTORS, "age", "sex"], pl.String))
    age = pl.col("age").cast(pl.Float64, strict=False).cast(pl.Int32)
    with in_memory().cursor() as scratch:
        scratch.register("risk_factors", values.select(pl.col(*RISK_FACTORS) == "true", age, "sex").to_arrow())
        return scratch.sql(sql.query("findings/score_points")).pl().to_dicts()
