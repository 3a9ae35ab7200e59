"""features.toml and rhythm.toml, as the tables and rules that the steps work with."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from etl.text.rule_file import RuleFile
from etl.text.rules import Rules, Term, lab_tests

RHYTHMS = ("af", "sinus_rhythm", "ecg_result", "no_recurrence", "lost_sinus_rhythm", "some_relapse", "cardioversion")
# The concepts that each table of rhythm.toml can mark.
MARKS = {
    **dict.fromkeys(["episode", "relapse", "new", "retold", "known", "over", "carried"], ("af",)),
    **dict.fromkeys(["later", "narrated", "monitored", "shown", "ward_day"], ("af",)),
    "today": ("af", "sinus_rhythm"),
    "outcome": ("sinus_rhythm",),
}
OF_THE_STAY = ("age", "female", "af_type")
NO_LIMITS = (float("-inf"), float("inf"))


@cache
def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def feature_table() -> pl.DataFrame:
    file = data_file("features")
    kinds = dict.fromkeys([*lab_tests(), *file["limits"]], "value") | dict.fromkeys(OF_THE_STAY, "stay")
    return pl.DataFrame(
        {"feature": name, "feature_group": group, "concept": file["concepts"].get(name, [name])}
        | {"kind": "drug" if group == "treatments" else kinds.get(name, "flag")}
        | dict(zip(("low", "high"), map(float, file["limits"].get(name, NO_LIMITS)), strict=True))
        for group, names in file["groups"].items()
        for name in names
    )


def feature_concepts() -> list[str]:
    return feature_table()["concept"].explode().unique(maintain_order=True).to_list()


def study_rules(rules: Rules) -> Rules:
    """The reader's rules, with the study's concepts."""
    return rules.also_reading([*RHYTHMS, *feature_concepts()]).adding(marks)


def marks(rules: Rules) -> RuleFile:
    """A mark is a second mention in the same place."""
    guards = data_file("rhythm")[rules.language]

    def names(concepts: tuple[str, ...]) -> list[str]:
        return [phrase for term in rules.terms if term.concept in concepts for phrase in term.phrases]

    return RuleFile(terms=[Term(concept=f"af_{mark}", phrases=names(MARKS[mark]), **guards[mark]) for mark in MARKS])
