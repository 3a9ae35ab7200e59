"""Reading the letters that have not been read with today's rules, and what the readings give the mart."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import polars as pl

from etl.concepts.library import Library
from etl.fingerprint import code_fingerprint, fingerprint
from etl.mart.circumstances import circumstances
from etl.mart.letters import letter_findings
from etl.store.cache import Cache
from etl.text.reader import Reading, read_notes
from etl.text.rules import load_rules
from etl.text.version import reader_version
from etl.workspace import Workspace

FOR_THE_MART = ("set_aside", "letter_language", "score_min", "score_max", "stated_va")
AS_STORED = {"note_id": "text_hash", "language": "letter_language"}  # A part's `language` is its source's.
NO_LETTERS = pl.DataFrame(schema={"note_id": pl.String, "text": pl.String})


@dataclass(frozen=True)
class ReadingCaches:
    """The rules' output for each part. `evidence` is what `findings` takes from it."""

    readings: Cache
    mentions: Cache
    evidence: Cache

    @classmethod
    def of(cls, workspace: Workspace, versions: Mapping[str, str]) -> "ReadingCaches":
        return cls(*(Cache(workspace, kind, versions) for kind in ("readings", "mentions", "evidence")))

    @property
    def all(self) -> tuple[Cache, ...]:
        return self.readings, self.mentions, self.evidence

    def unread(self, parts: Iterable[str]) -> list[str]:
        return [part for part in parts if not all(cache.has(part) for cache in self.all)]

    def save(self, part: str, texts: pl.DataFrame, reading: Reading, library: Library) -> None:
        self.mentions.save(part, reading.mentions)
        self.evidence.save(part, letter_findings(reading, library, circumstances(reading, texts)))
        self.readings.save(part, reading.notes)

    def load(self, part: str) -> Reading:
        return Reading(self.readings.scan([part]).collect(), self.mentions.scan([part]).collect())


def rule_versions(workspace: Workspace, languages: Iterable[str]) -> dict[str, str]:
    storage = code_fingerprint("etl/mart/letters.py", "etl/mart/circumstances.py", "etl/concepts/scores.py")
    return {language: fingerprint(reader_version(language, workspace.rules), storage) for language in languages}


def gather(cache: Cache, index: pl.DataFrame) -> pl.LazyFrame:
    """The cached rows of the texts in `index`, with its columns."""
    return pl.concat(
        cache.scan([str(part)])
        .rename(AS_STORED, strict=False)
        .join(texts.lazy(), on="text_hash", maintain_order="left")
        for (part,), texts in sorted(index.partition_by("part", as_dict=True).items())
    )


def mart_inputs(caches: ReadingCaches, index: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """The many rows of `letter_findings` hold numbers and categories, which are lighter than hashes and words."""
    index = index.with_row_index("text_id")
    if index.height:
        notes, found = gather(caches.readings, index), gather(caches.evidence, index)
    else:  # Only for their columns.
        rules = load_rules("en")
        reading = read_notes(NO_LETTERS, rules)
        empty = reading.notes, letter_findings(reading, rules.library, circumstances(reading, NO_LETTERS))
        notes, found = (index.join(rows.rename(AS_STORED, strict=False), on="text_hash").lazy() for rows in empty)
    return {
        "readings": notes.select(*index.columns, *FOR_THE_MART).collect(),
        "letter_findings": found.drop("language", "text_hash", "part").cast({pl.String: pl.Categorical}).collect(),
    }
