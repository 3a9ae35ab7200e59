"""What a criteria file may hold. docs/screening.md explains each key."""

# ruff: noqa: RUF012  (Pydantic copies these defaults.)

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, StrictFloat, StrictInt, model_validator

from etl.concepts.checks import Strict, valid_number, valid_pattern
from etl.text.names import Section
from etl.text.rule_file import Phrase

Language = Literal["en", "nl", "es"]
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


def as_prefix(code: str) -> str:
    prefix = code.upper().replace(".", "").strip().removesuffix("*")
    if not re.fullmatch("[A-Z0-9][A-Z0-9_]+", prefix):
        raise ValueError(f'{code!r} is no code. Write a code or its beginning, as "I21"; a range must be written out')
    return prefix


def valid_name(name: str) -> str:
    if not re.fullmatch(r"[^\W\d][\w.-]*", name):  # It may become an XML tag.
        raise ValueError("a name starts with a letter, and holds only letters, digits, - and _")
    return name


OneOrMore = Annotated[list[Item], BeforeValidator(lambda given: given if isinstance(given, list) else [given])]
Some = Annotated[OneOrMore[Item], Field(min_length=1)]
Name = Annotated[str, AfterValidator(valid_name)]
Pattern = Annotated[str, AfterValidator(valid_pattern)]
Codes = OneOrMore[Annotated[str, AfterValidator(as_prefix)]]
Count = Annotated[StrictInt, Field(ge=1)]


class Wording(Strict):
    """Words that stand for a concept, and the surroundings that they need."""

    words: OneOrMore[Phrase] = []
    abbreviations: OneOrMore[Phrase] = []
    language: Language | None = None
    preceded_by: OneOrMore[Pattern] = []
    followed_by: OneOrMore[Pattern] = []
    not_preceded_by: OneOrMore[Pattern] = []
    not_followed_by: OneOrMore[Pattern] = []
    number: Annotated[Pattern, AfterValidator(valid_number)] | None = None


class Concept(Wording):
    also: OneOrMore[Wording] = []
    icd10: Codes = []
    icd9: Codes = []
    icd10_procedures: Codes = []
    icd9_procedures: Codes = []

    @property
    def wordings(self) -> list[Wording]:
        return [wording for wording in (self, *self.also) if wording.words or wording.abbreviations]

    @property
    def codes(self) -> dict[str, list[str]]:
        kinds = ("icd10", "icd9", "icd10_procedures", "icd9_procedures")
        return {kind: getattr(self, kind) for kind in kinds if getattr(self, kind)}

    @model_validator(mode="after")
    def check(self) -> Self:
        if not self.wordings and not self.codes:
            raise ValueError("it has neither words nor codes")
        return self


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
    concepts: dict[Name, Concept] = {}
    criteria: Annotated[dict[Name, Test], Field(min_length=1)]
