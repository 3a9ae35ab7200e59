"""What a rule file may hold. docs/reading.md explains each key. Concepts become its terms, guards and kinds."""

# ruff: noqa: RUF012  (Pydantic copies these defaults.)

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, StringConstraints, TypeAdapter

from etl.concepts.checks import Strict, has_a_word, read_toml, unless_shipped, valid_number
from etl.concepts.schema import Pattern, valid_name
from etl.text.matching.phrases import expand
from etl.text.names import Role, Section, WordList


def valid_phrase(phrase: str) -> str:
    expand(phrase)
    return phrase


Phrase = Annotated[str, unless_shipped(valid_phrase)]
Name = Annotated[str, StringConstraints(min_length=1)]


class Surrounded(Strict):
    """Patterns for the words just before and after a term. One that fits is enough."""

    preceded_by: list[Pattern] = []
    followed_by: list[Pattern] = []


class Term(Surrounded):
    concept: Annotated[str, AfterValidator(valid_name)]
    phrases: list[Annotated[str, unless_shipped(has_a_word)]]
    value: str | None = None
    capitals: bool = False
    not_preceded_by: list[Pattern] = []
    not_followed_by: list[Pattern] = []
    number: Annotated[Pattern, unless_shipped(valid_number)] | None = None


class Unless(Surrounded):
    """Where any term of these concepts means something else."""

    concepts: list[Name]
    inside: list[Phrase] = []


class Kind(Surrounded):
    """Gives a mention a `value` by its surroundings, if its term's own value is `of`. The first that fits decides."""

    concept: Name
    value: Name
    of: str | None = None


class RuleFile(Strict):
    kinds: list[Kind] = []
    terms: list[Term] = []
    unless: list[Unless] = []
    cues: dict[Role, list[Phrase]] = {}
    headings: dict[Section, list[Phrase]] = {}
    spellings: dict[str, Pattern] = {}
    words: dict[WordList, list[Pattern]] = {}


def read_rule_file(path: Path) -> RuleFile:
    return read_toml(path, TypeAdapter(RuleFile), "docs/reading.md shows the format.")
