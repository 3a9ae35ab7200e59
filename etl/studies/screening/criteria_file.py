"""What a criteria file may hold. docs/screening.md explains each key."""

# ruff: noqa: RUF012  (Pydantic copies these defaults.)

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self, TypeVar, get_args

from pydantic import AfterValidator, Field, StrictBool, StrictFloat, StrictInt, model_validator

from etl.concepts.checks import Strict
from etl.concepts.schema import CODE_SYSTEMS, Concept, Language, OneOrMore
from etl.text.names import Section

Item = TypeVar("Item")

WINDOW_UNITS = {"day": "d", "week": "w", "month": "mo", "year": "y"}
CONTEXT = {"presence", "subject", "time", "sections", "not_sections", "status", "within", "records", "needs_proof"}
LIMITS = {"min", "max", "above", "below"}
KEYS_OF = {
    "concept": {*CONTEXT, "different"},
    "value": {*CONTEXT, *LIMITS, "latest"},
    "sex": set(),
    "criterion": set(),
    "all": set(),
    "any": set(),
    "not": set(),
    "of": {"at_least"},
}


def as_offset(window: str) -> str:
    """`6 months` as Polars writes it."""
    found = re.fullmatch(r"\s*([1-9]\d{0,3})\s*(day|week|month|year)s?\s*", window.lower())
    if not found:
        raise ValueError(f'{window!r} is no length of time. Write whole days, weeks, months or years, as "6 months"')
    return found[1] + WINDOW_UNITS[found[2]]


def valid_name(name: str) -> str:
    if not re.fullmatch(r"[^\W\d][\w.-]*", name):  # It may become an XML tag.
        raise ValueError("a name starts with a letter, and holds only letters, digits, - and _")
    return name


Some = Annotated[OneOrMore[Item], Field(min_length=1)]
Name = Annotated[str, AfterValidator(valid_name)]
Count = Annotated[StrictInt, Field(ge=1)]


def stands_alone(concept: Concept) -> Concept:
    if concept.parent or concept.atc:
        raise ValueError("`parent` and `atc` change other concepts too, and so belong in rules/concepts.toml")
    has_words = any(each.has_words for language in get_args(Language) for each in concept.wordings(language))
    if not has_words and not any(getattr(concept, system) for system in CODE_SYSTEMS):
        raise ValueError("it has neither words nor codes")
    return concept


class Test(Strict):
    description: str = ""

    concept: Some[str] = []
    different: Count = 1
    value: str | None = None
    min: StrictFloat | None = None
    max: StrictFloat | None = None
    above: StrictFloat | None = None
    below: StrictFloat | None = None
    latest: StrictBool = False
    sex: Literal["F", "M"] | None = None

    presence: Some[Literal["present", "absent", "uncertain", "hypothetical"]] = ["present"]
    subject: Some[Literal["patient", "other"]] = ["patient"]
    time: Literal["current", "past"] | None = None
    sections: Some[Section] = []
    not_sections: OneOrMore[Section] = []
    status: Some[
        Literal["active", "stopped", "dropped", "earlier", "considered", "refused", "not_given", "allergy"]
    ] = ["active"]
    within: Annotated[str, AfterValidator(as_offset)] | None = None
    records: Literal["notes", "coded"] | None = None
    needs_proof: StrictBool | None = None

    criterion: str | None = None
    all: Some["Test"] = []
    any: Some["Test"] = []
    of: Some["Test"] = []
    at_least: Count | None = None
    negated: "Test | None" = Field(None, alias="not")

    @property
    def names(self) -> list[str]:
        """Of the concepts that it looks for; none when it only combines other tests."""
        return [self.value] if self.value else ["sex"] if self.sex else self.concept

    def walk(self) -> Iterator["Test"]:
        yield self
        for part in (*self.all, *self.any, *self.of, *filter(None, [self.negated])):
            yield from part.walk()

    @model_validator(mode="before")
    @classmethod
    def bare_name(cls, given: Any) -> Any:
        return {"concept": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def check(self) -> Self:
        given = {"not" if key == "negated" else key for key in self.model_fields_set} - {"description"}
        kinds = [kind for kind in KEYS_OF if kind in given]
        if len(kinds) != 1:
            raise ValueError(f"a test needs exactly one of {', '.join(KEYS_OF)}; it has {', '.join(kinds) or 'none'}")
        if stray := given - {kinds[0]} - KEYS_OF[kinds[0]]:
            raise ValueError(f"{', '.join(sorted(stray))} cannot go with `{kinds[0]}`")
        if self.of and not 0 < (self.at_least or 0) <= len(self.of):
            raise ValueError(f"`of` needs `at_least`, from 1 to {len(self.of)}")
        if self.value is not None and not (self.value and given & LIMITS):
            raise ValueError("`value` needs a name, and min, max, above or below")
        lower = [limit for limit in (self.min, self.above) if limit is not None]
        upper = [limit for limit in (self.max, self.below) if limit is not None]
        if lower and upper and max(lower) > min(upper):
            raise ValueError("its lower limit is above its upper limit")
        return self


class CriteriaFile(Strict):
    language: Language | None = None
    needs_proof: StrictBool = False
    concepts: dict[Name, Annotated[Concept, AfterValidator(stands_alone)]] = {}
    criteria: Annotated[dict[Name, Test], Field(min_length=1)]
