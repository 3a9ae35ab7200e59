"""What a rule file may hold. docs/reading.md explains each key."""

import tomllib
from pathlib import Path
from typing import Annotated

import polars as pl
from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints, ValidationError
from pydantic_core import ErrorDetails

from etl.errors import UserError
from etl.text.folding import for_folded_text
from etl.text.matching.phrases import expand
from etl.text.names import Role, Section, WordList


def valid_phrase(phrase: str) -> str:
    expand(phrase)
    return phrase


def valid_pattern(pattern: str) -> str:
    try:
        pl.select(pl.lit("").str.contains(for_folded_text(pattern)))
    except pl.exceptions.PolarsError:
        raise ValueError(f"{pattern!r} is not a regular expression, or uses look-around") from None
    if pl.select(pl.lit("a b").str.contains(f"^a (?:{for_folded_text(pattern)})b$")).item():
        raise ValueError(f"{pattern!r} can be empty, and so fits everywhere. Look for a stray |")
    return pattern


def valid_number(pattern: str) -> str:
    if not pl.select(pl.lit("").str.extract_groups(for_folded_text(pattern))).to_series().struct.fields:
        raise ValueError(f"{pattern!r} needs brackets around the number")
    return pattern


def has_a_word(phrase: str) -> str:
    if not all(any(word.isascii() and word.isalnum() for word in words) for words in expand(phrase)):
        raise ValueError(f"{phrase!r} needs a word, in Latin letters or digits")
    return phrase


Phrase = Annotated[str, AfterValidator(valid_phrase)]
Pattern = str
Name = Annotated[str, StringConstraints(min_length=1)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Surrounded(Strict):
    """Patterns for the words just before and after a term. One that fits is enough."""

    preceded_by: list[Pattern] = []
    followed_by: list[Pattern] = []


class Term(Surrounded):
    concept: Name
    phrases: list[Annotated[Phrase, AfterValidator(has_a_word)]]
    value: str | None = None
    capitals: bool = False
    not_preceded_by: list[Pattern] = []
    not_followed_by: list[Pattern] = []
    number: Annotated[str, AfterValidator(valid_pattern), AfterValidator(valid_number)] | None = None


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

    def patterns(self) -> list[str]:
        guards = [(rule.preceded_by, rule.followed_by) for rule in (*self.terms, *self.unless, *self.kinds)]
        guards += [(term.not_preceded_by, term.not_followed_by) for term in self.terms]
        lists = [*(side for sides in guards for side in sides), *self.words.values(), self.spellings.values()]
        return [pattern for patterns in lists for pattern in patterns]


def read_rule_file(path: Path, check_patterns: bool = True) -> RuleFile:
    try:
        rules = RuleFile.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
        for pattern in rules.patterns() if check_patterns else ():
            valid_pattern(pattern)
    except UnicodeError:
        raise UserError(f"{path}: the file is not UTF-8. Save it as UTF-8.") from None
    except ValidationError as error:
        raise UserError("\n".join(f"{path}, {describe(fault)}" for fault in error.errors())) from None
    except ValueError as error:
        raise UserError(f"{path}: {error}. docs/reading.md shows the format.") from None
    return rules


def describe(fault: ErrorDetails) -> str:
    place = " ".join(str(step + 1) if isinstance(step, int) else step for step in fault["loc"] if step != "[key]")
    cause = "unknown key" if fault["type"] == "extra_forbidden" else fault["msg"].removeprefix("Value error, ")
    return f"{place}: {cause}. docs/reading.md shows the format."
