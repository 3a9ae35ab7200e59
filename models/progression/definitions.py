"""features.toml and rhythm.toml, as the tables and rules that the steps work with."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, Literal

import polars as pl
from pydantic import BaseModel

from etl.text.rules import Rules, Term

AF_MARKS = ("episode", "new", "known", "over", "carried")


class Feature(BaseModel, extra="forbid", frozen=True):
    name: str
    group: str
    kind: Literal["flag", "value", "drug", "stay"]
    coded: list[str]
    text: list[str]
    icd10: str = ""
    icd9: str = ""
    procedure: bool = False
    all: list[str] = []
    en: list[str] = []
    nl: list[str] = []
    es: list[str] = []
    number: str | None = None
    limits: tuple[float, float] = (float("-inf"), float("inf"))
    unless_before: list[str] = []
    unless_after: list[str] = []


@cache
def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def features() -> tuple[Feature, ...]:
    file = data_file("features")
    return tuple(
        Feature(**{"name": name, "group": group, "kind": kind, "coded": [name], "text": [name]} | entry)
        for group, kind in file["kinds"].items()
        for name, entry in file[group].items()
    )


def feature_table() -> pl.DataFrame:
    return pl.DataFrame(
        {"feature": each.name, "feature_group": each.group, "kind": each.kind, "coded": each.coded, "text": each.text}
        | dict(zip(("low", "high"), each.limits, strict=True))
        for each in features()
    )


def own_codes() -> pl.DataFrame:
    """In the shape of sql/lists/codes.csv."""
    return pl.DataFrame(
        {
            "concept": each.name,
            "kind": "procedure" if each.procedure else "diagnosis",
            "icd_version": version,
            "prefixes": prefixes,
        }
        for each in features()
        for version, prefixes in (("10", each.icd10), ("9", each.icd9))
        if prefixes
    )


def study_rules(rules: Rules) -> Rules:
    """The reader's rules, with the study's concepts. A mark on AF is a second mention in the same place."""
    wording = data_file("rhythm")[rules.language]
    af_names = [phrase for term in rules.terms if term.concept == "af" for phrase in term.phrases]
    marks = [Term(concept=f"af_{mark}", phrases=af_names, **wording["af"][mark]) for mark in AF_MARKS]
    rhythms = [Term(**term) for term in wording["terms"]]
    return rules.extended([*marks, *rhythms, *feature_terms(rules.language)])


def feature_terms(language: str) -> Iterator[Term]:
    planned = data_file("rhythm")[language]["planned"]
    for feature in features():
        phrases = [*feature.all, *getattr(feature, language)]
        is_procedure = feature.group == "procedures"
        for capitals in (False, True):
            if chosen := [phrase for phrase in phrases if phrase.isupper() == capitals]:
                yield Term(
                    concept=feature.name,
                    phrases=chosen,
                    capitals=capitals,
                    number=feature.number,
                    not_preceded_by=feature.unless_before + planned["before"] * is_procedure,
                    not_followed_by=feature.unless_after + planned["after"] * is_procedure,
                )
