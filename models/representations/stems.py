"""Notes as sequences of stems. Python sees each distinct word once, and never a whole note."""

import tomllib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import polars as pl

from models.options import Options

WORD = r"[\p{L}\p{N}]+"
# De-identification marks and dates.
PLACEHOLDERS = r"\[\*\*.{0,80}?\*\*\]|<[\p{L}_-]{2,30}(?:-?[0-9]+)?>|[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{2,4}"
LONGEST_WORD = 40
LONGEST_NUMBER = 3  # Longer ones are years, or identify somebody.
NOTES_AT_ONCE = 2000
CACHED_WORDS = 500_000


def word_settings(options: Options) -> dict[str, Any]:
    """How a new model turns text into stems."""
    listed = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))[options.language]
    return {
        "stemmer": "lemmas" if options.published and options.language == "en" else listed["stemmer"],
        "stop": listed["stop"].split() + (listed["context"].split() if options.published else []),
        "clutter": [PLACEHOLDERS, *listed["clutter"]] if options.published else [],
    }


@lru_cache
def _stemmer(name: str) -> Callable[[str], str]:
    """Neither library downloads anything."""
    if name == "lemmas":
        from simplemma import lemmatize

        return lru_cache(CACHED_WORDS)(lambda word: "".join(lemmatize(word, lang="en").lower().split()))
    from nltk.stem.snowball import SnowballStemmer

    return lru_cache(CACHED_WORDS)(SnowballStemmer(name).stem)


def stems_of(words: list[str], settings: dict[str, Any]) -> list[str | None]:
    """The stem of each lower-case word; None for one that is left out."""
    stem, stop = _stemmer(settings["stemmer"]), set(settings["stop"])
    return [
        None if word in stop or len(word) > (LONGEST_NUMBER if word.isdigit() else LONGEST_WORD) else stem(word) or word
        for word in words
    ]


def stem_notes(texts: pl.Series, settings: dict[str, Any]) -> tuple[list[str], pl.Series]:
    """The distinct stems, and each note as a list of positions among them."""
    position: dict[str, int] = {}
    notes = [pl.Series(dtype=pl.List(pl.UInt32))]
    for batch in texts.to_frame("text").iter_slices(NOTES_AT_ONCE):
        pieces = _pieces(batch, settings["clutter"])
        # Cutting at spaces is several times quicker than a pattern, which then runs on the distinct pieces only.
        distinct = pieces.select(pl.col("piece").unique()).with_columns(
            word=pl.col("piece").cast(pl.String).str.to_lowercase().str.normalize("NFKC").str.extract_all(WORD)
        )
        distinct = distinct.explode("word").drop_nulls()
        words = distinct["word"].unique()
        numbers = [stem and position.setdefault(stem, len(position)) for stem in stems_of(words.to_list(), settings)]
        distinct = distinct.select("piece", stem=pl.col("word").replace_strict(words, numbers, return_dtype=pl.UInt32))
        found = (
            pieces.join(distinct.drop_nulls(), on="piece", maintain_order="left_right")
            .group_by(pl.col("row").set_sorted())
            .agg("stem")
        )
        rows = batch.with_row_index("row").select("row")
        notes.append(rows.join(found, on="row", how="left", maintain_order="left")["stem"].fill_null([]))
    return list(position), pl.concat(notes)


def _pieces(notes: pl.DataFrame, clutter: list[str]) -> pl.DataFrame:
    text = pl.col("text").fill_null("")
    if clutter:
        text = text.str.to_lowercase().str.replace_all("|".join(f"(?:{pattern})" for pattern in clutter), " ")
    return (
        notes.lazy()
        .with_row_index("row")
        .select("row", piece=text.str.replace_all("\n", " ", literal=True).str.split(" "))
        .explode("piece")
        .collect()
    )
