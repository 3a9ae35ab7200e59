"""How strongly a folded text shows each language."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import polars as pl

MARKERS = Path(__file__).with_name("markers.toml")
WEIGHTS = {"sure": 2, "common": 1}
ENOUGH = 2


@cache
def markers() -> pl.DataFrame:
    """One row for each `marker` and `language`, with its `weight`. The languages that afqi reads come first."""
    languages = tomllib.loads(MARKERS.read_text(encoding="utf-8"))
    rows = [
        (marker.strip(), language, weight)
        for language, lists in languages.items()
        for kind, weight in WEIGHTS.items()
        for marker in lists[kind].split(",")
    ]
    return pl.DataFrame(rows, ["marker", "language", "weight"], orient="row")


def any_marker(words: Iterable[str]) -> str:
    return rf"(?-u:\b)(?i-u:{'|'.join(sorted(set(words), key=lambda word: (-len(word), word)))})(?-u:\b)"


@cache
def foreign_to(language: str) -> str:
    """A pattern for a marker that this language does not have."""
    return any_marker(set(markers()["marker"]) - set(markers().filter(language=language)["marker"]))


@cache
def enough_of(language: str) -> str:
    own = markers().filter(language=language)
    common = any_marker(own["marker"])
    return f"(?s){any_marker(own.filter(weight=ENOUGH)['marker'])}|{common}.*{common}"


def scores(lower: pl.Series) -> pl.DataFrame:
    """The `score` of each `language` that the text in a `row` shows, in the order of the markers' file."""
    found = lower.str.extract_all(any_marker(markers()["marker"])).to_frame("marker").with_row_index("row")
    found = found.explode("marker").join(markers().with_row_index("rank"), on="marker")
    return found.group_by("row", "language").agg(pl.col("rank").min(), score=pl.col("weight").sum()).sort("rank")
