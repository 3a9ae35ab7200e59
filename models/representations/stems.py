"""Notes as sequences of stems. Python sees each distinct word once, and never a whole note."""

import tomllib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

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
        "stemmer": "lemmas" if options.method.removes_clutter and options.language == "en" else listed["stemmer"],
        "stop": listed["stop"].split() + (listed["context"].split() if options.method.removes_clutter else []),
        "clutter": [PLACEHOLDERS, *listed["clutter"]] if options.method.removes_clutter else [],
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
    for start in range(0, len(texts), NOTES_AT_ONCE):
        batch = texts.slice(start, NOTES_AT_ONCE).fill_null("")
        if clutter := "|".join(f"(?:{pattern})" for pattern in settings["clutter"]):
            batch = batch.str.to_lowercase().str.replace_all(clutter, " ")
        # Cutting at white space is several times quicker than a pattern, which then runs on the distinct pieces only.
        pieces = pc.ascii_split_whitespace(batch.to_arrow().cast(pa.large_string()))
        numbered = pieces.values.dictionary_encode()
        words = pl.Series(numbered.dictionary).str.normalize("NFKC").str.to_lowercase().str.extract_all(WORD)
        distinct = words.explode().drop_nulls().unique()
        numbers = [stem and position.setdefault(stem, len(position)) for stem in stems_of(distinct.to_list(), settings)]
        as_number = pl.element().replace_strict(distinct, numbers, default=None, return_dtype=pl.UInt32)
        stems = words.list.eval(as_number).list.drop_nulls().to_arrow().take(numbered.indices)
        notes.append(pl.Series(pa.LargeListArray.from_arrays(stems.offsets.take(pieces.offsets), stems.values)))
    return list(position), pl.concat(notes)
