"""A language's ways to say when, as patterns; and what a phrase that matches them means."""

import re
import tomllib
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import polars as pl

YEAR = r"(?:19|2[0-2])\d\d"  # De-identified notes are often moved a century or two ahead.
FIRST_FORMATS = ("{year}[/-]{month}[/-]{day}",)
LAST_FORMATS = ("{month}[/-]{year}", "{month}/'?{late}", "{year}", "'{yy}")
LAST_YEAR = -1  # As a `year`: the one before the note's.
SLOT = re.compile(r"\{([a-z]+)\}")


@cache
def wording(language: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{language}.toml").read_text(encoding="utf-8"))


def formats(language: str, named: bool) -> str:
    """With `named`, each slot is a group such as `day_7`."""
    words, serial = wording(language), count()
    slots = {
        "day": r"3[01]|[12]\d|0?[1-9]",
        "month": "1[0-2]|0?[1-9]",
        "year": YEAR,
        "yy": r"\d\d",
        "late": r"3[2-9]|[4-9]\d",  # A year that cannot be a day: `3/91`, but not `3/19`.
        "last": words["last_year"],
        "name": "|".join(words["months"]),
        "count": "|".join([r"\d\d?\d?", *words["several"], *words["numbers"]]),
        "unit": "|".join(words["units"].values()),
    }

    def group(slot: re.Match[str]) -> str:
        return f"(?P<{slot[1]}_{next(serial)}>{slots[slot[1]]})" if named else f"(?:{slots[slot[1]]})"

    return SLOT.sub(group, "|".join([*FIRST_FORMATS, *words["formats"], *LAST_FORMATS]))


def any_time(language: str) -> str:
    return f"(?:{'|'.join([formats(language, named=False), *wording(language)['fixed']])})"


def meanings(phrases: pl.Series, language: str) -> pl.DataFrame:
    """For each `phrase`: `year`, `month` and `day` as far as it gives them, or else `least_ago` and `most_ago`."""
    words = wording(language)
    phrase = pl.col("phrase")
    groups = phrase.str.extract_groups(f"^(?:{formats(language, named=True)})$".replace(r"\d", "[0-9]"))

    def slot(name: str) -> pl.Expr:
        return pl.coalesce(pl.col(f"^{name}_[0-9]+$"))

    def look_up(text: pl.Expr, table: dict[str, Any]) -> pl.Expr:
        return pl.coalesce(pl.when(text.str.contains(f"^(?:{key})$")).then(pl.lit(table[key])) for key in table)

    def position(text: pl.Expr, patterns: list[str]) -> pl.Expr:
        return look_up(text, {pattern: at for at, pattern in enumerate(patterns, 1)})

    def ago(bound: int) -> pl.Expr:
        several = look_up(slot("count"), {key: bounds[bound] for key, bounds in words["several"].items()})
        number = pl.coalesce(
            slot("count").cast(pl.Int32, strict=False), position(slot("count"), words["numbers"]), several
        )
        unit = look_up(slot("unit"), {pattern: unit for unit, pattern in words["units"].items()})
        fixed = {key: bounds[bound] for key, bounds in (words["fixed"] | words["vague"]).items()}
        return pl.coalesce(number.cast(pl.String) + unit, look_up(phrase, fixed))

    year = pl.coalesce(slot("year"), slot("yy"), slot("late"))
    return (
        phrases.to_frame("phrase")
        .with_columns(groups.alias("groups"))
        .unnest("groups")
        .select(
            phrase,
            year=pl.when(slot("last").is_not_null()).then(LAST_YEAR).otherwise(year.cast(pl.Int32)),
            month=pl.coalesce(slot("month").cast(pl.Int32), position(slot("name"), words["months"])),
            day=slot("day").cast(pl.Int32),
            least_ago=ago(0),
            most_ago=ago(1),
        )
    )
