"""What a concept may hold: shipped, in a hospital's own file, or in a criteria file."""

# ruff: noqa: RUF012  (Pydantic copies these defaults.)

import re
from typing import Annotated, Any, Literal, Self, TypeVar, get_args

from pydantic import AfterValidator, BeforeValidator, model_validator

from etl.concepts.checks import Strict, as_prefix, has_a_word, unless_shipped, valid_number, valid_pattern

Item = TypeVar("Item")
Language = Literal["en", "nl", "es", "fr"]
CODE_SYSTEMS = ("icd10", "icd9", "icd10_procedures", "icd9_procedures")

OneOrMore = Annotated[list[Item], BeforeValidator(lambda given: given if isinstance(given, list) else [given])]
Phrases = OneOrMore[Annotated[str, unless_shipped(has_a_word)]]
Pattern = Annotated[str, unless_shipped(valid_pattern)]
Codes = OneOrMore[Annotated[str, AfterValidator(as_prefix)]]


class Wording(Strict):
    """Words, and the surroundings that they need. Without words, it speaks of all the concept's words."""

    words: Phrases = []
    abbreviations: Phrases = []
    language: Language | None = None
    value: str | None = None
    of: str | None = None
    number: Annotated[Pattern, unless_shipped(valid_number)] | None = None
    preceded_by: OneOrMore[Pattern] = []
    followed_by: OneOrMore[Pattern] = []
    not_preceded_by: OneOrMore[Pattern] = []
    not_followed_by: OneOrMore[Pattern] = []
    not_inside: Phrases = []

    @property
    def has_words(self) -> bool:
        return bool(self.words or self.abbreviations)

    @model_validator(mode="after")
    def check_purpose(self) -> Self:
        if (self.preceded_by or self.followed_by) and not (self.has_words or self.value):
            raise ValueError("`preceded_by` and `followed_by` need `words`, `abbreviations` or a `value` beside them")
        return self


def bare_words(given: Any) -> Any:
    """`en = ["gout"]` is short for one table with these words."""
    return (
        {"words": given} if isinstance(given, str) or (isinstance(given, list) and str in map(type, given)) else given
    )


Wordings = Annotated[OneOrMore[Wording], BeforeValidator(bare_words)]


class Concept(Wording):
    description: str = ""
    parent: OneOrMore[str] = []
    lasting: bool = True  # Whether a code from an earlier stay still holds.
    history: bool = False  # Whether its codes tell of something that happened at an unknown earlier time.
    event: bool = False  # Whether it can be planned or declined, and then has not happened.
    icd10: Codes = []
    icd9: Codes = []
    icd10_procedures: Codes = []
    icd9_procedures: Codes = []
    atc: Annotated[str, AfterValidator(as_prefix)] | None = None
    also: Wordings = []
    en: Wordings = []
    nl: Wordings = []
    es: Wordings = []
    fr: Wordings = []

    def wordings(self, language: str) -> list[Wording]:
        shared = (each for each in (self, *self.also) if each.language in (None, language))
        return [*shared, *getattr(self, language)]

    def joined(self, more: "Concept") -> "Concept":
        """This concept, with the words, codes and parents of `more` too."""
        lists = ("parent", *CODE_SYSTEMS, *get_args(Language))
        joined = {key: getattr(self, key) + getattr(more, key) for key in lists}
        return self.model_copy(update=joined | {"also": [*self.also, more, *more.also], "atc": self.atc or more.atc})


def valid_name(name: str) -> str:
    # `AF` would quietly become a concept beside `af`.
    if not re.fullmatch("[a-z0-9_]+", name):
        raise ValueError(f"{name!r} is no name for a concept. Use lower-case letters, digits and _")
    return name


ConceptFile = dict[Annotated[str, AfterValidator(valid_name)], Concept]
