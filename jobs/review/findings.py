"""One stay as the page shows it: each answer with its grounds, and the points of the score."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import polars as pl

import sql
from etl.store.warehouse import Connection, connect
from etl.validation.questions import DECIDED, RISK_FACTORS, YES_NO, Question
from jobs.review.night import Night, Stay


@dataclass(frozen=True)
class Finding:
    field: str
    question: Question
    machine: str | None
    decision: dict[str, Any] | None  # The last that stands, for whichever letters.
    holds: bool
    grounds: list[str]

    @property
    def value(self) -> str | None:
        return self.decision["value"] if self.decision and self.holds else self.machine

    def wording(self, value: str | None) -> str:
        return "Unknown" if value is None else self.question.choices.get(value, value)


def as_answer(value: object) -> str | None:
    return None if value is None else str(value).lower()


def findings_of(stay: Stay, history: pl.DataFrame, night: Night) -> dict[str, Finding]:
    standing = {row["field"]: row for row in history.filter(pl.col("undone_by").is_null()).to_dicts()}
    grounds = readers_of(stay) | codes_of(stay, night)
    return {
        field: Finding(
            field,
            question,
            as_answer(stay[f"{field}_unreviewed"]),
            standing.get(field),
            field in standing and standing[field]["letters_hash"] == stay["letters_hash"],
            grounds.get(field, []),
        )
        for field, question in DECIDED.items()
    }


def readers_of(stay: Stay) -> dict[str, list[str]]:
    """What codes, rules and models each say, where more than one can."""
    af = {name: YES_NO.get(as_answer(stay[f"af_{name}"]) or "", "").lower() for name in ("coded", "rules", "model")}
    if af["model"]:
        af["model"] += f" ({stay['af_probability']:.0%} for AF)"
    said = {
        "af": {"Codes": af["coded"] or "none yet", "Letters": af["rules"], "Model": af["model"]},
        "af_type": {
            "Codes": ", ".join(stay["coded_types"] or []),
            "Letters": stay["rules_type"],
            "Model": stay["model_type"],
        },
        "score": {"Model": stay["model_score"]},
    }
    return {field: [f"{who}: {what}" for who, what in each.items() if what] for field, each in said.items()}


def codes_of(stay: Stay, night: Night) -> dict[str, list[str]]:
    """The codes behind each point. The letters' evidence is marked in the letters themselves."""
    evidence = night.evidence.filter(stay_id=stay["stay_id"], source=stay["source"], basis="codes")
    codes: dict[str, list[str]] = {}
    for factor, code, coded_in in evidence.select("factor", "code", "coded_in").sort("code").iter_rows():
        where = "" if coded_in == stay["stay_id"] else f", stay {coded_in}" if coded_in else ", earlier"
        codes.setdefault(factor, []).append(f"Code {code}{where}")
    return codes


@cache
def in_memory() -> Connection:
    """Starting a database takes longer than all else on a page."""
    return connect()


def points_of(stay: Stay, findings: dict[str, Finding]) -> dict[str, Any]:
    """By the night's own SQL, with the decisions that no run has applied yet."""
    factors = {factor: findings[factor].value and findings[factor].value == "true" for factor in RISK_FACTORS}
    schema = dict.fromkeys(RISK_FACTORS, pl.Boolean()) | {"age": pl.Int32(), "sex": pl.String()}
    with in_memory().cursor() as scratch:
        scratch.register("risk_factors", pl.DataFrame([stay | factors], schema=schema).to_arrow())
        return scratch.sql(sql.query("findings/score_points")).pl().row(0, named=True)
