"""Checks on phrases, patterns and codes, and the reading of a user's file that holds them."""

import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import polars as pl
from charset_normalizer import from_bytes
from pydantic import AfterValidator, BaseModel, ConfigDict, TypeAdapter, ValidationError, ValidationInfo
from pydantic_core import ErrorDetails

from etl.errors import UserError
from etl.text.folding import for_folded_text
from etl.text.matching.phrases import expand

Content = TypeVar("Content")
SHIPPED = "shipped"  # As the context of a validation.


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


def unless_shipped(check: Callable[[str], str]) -> AfterValidator:
    """The tests check afqi's own files, which would cost every command half a second."""

    def checked(given: str, info: ValidationInfo) -> str:
        return given if info.context == SHIPPED else check(given)

    return AfterValidator(checked)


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


def as_prefix(code: str) -> str:
    prefix = code.upper().replace(".", "").strip().removesuffix("*")
    if not re.fullmatch("[A-Z0-9][A-Z0-9_]+", prefix):
        raise ValueError(f'{code!r} is no code. Write a code or its beginning, as "I21"; a range must be written out')
    return prefix


def describe(fault: ErrorDetails) -> str:
    place = " ".join(str(step + 1) if isinstance(step, int) else step for step in fault["loc"] if step != "[key]")
    cause = "unknown key" if fault["type"] == "extra_forbidden" else fault["msg"].removeprefix("Value error, ")
    return f"{place}: {cause}"


def read_toml(
    path: Path, schema: TypeAdapter[Content], advice: str, describe: Callable[[ErrorDetails], str] = describe
) -> Content:
    decodings = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    # Patterns look like no language, so the library's best guess can be cp1252 for good UTF-8.
    text = min(decodings, key=lambda each: each.encoding == "cp1252", default="")
    try:
        return schema.validate_python(tomllib.loads(str(text).removeprefix("\ufeff")))
    except ValidationError as error:
        raise UserError("\n".join([*(f"{path}, {describe(fault)}." for fault in error.errors()), advice])) from None
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path}: this is not valid TOML: {error}. {advice}") from None
