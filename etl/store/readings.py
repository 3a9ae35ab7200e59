"""Reading the letters that have not been read with today's rules, and what the readings give the mart."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields

import polars as pl

from etl.concepts.library import Library
from etl.fingerprint import code_fingerprint, fingerprint
from etl.mart.circumstances import circumstances
from etl.mart.letters import SKIMMED_FINDINGS, letter_findings
from etl.store.cache import NO_TEXTS, Cache, rows_of
from etl.store.letters import INDEX_SCHEMA, Parts
from etl.text.reader import Reading, read_notes
from etl.text.rules import load_rules
from etl.text.version import reader_version
from etl.workspace import Workspace

FOR_THE_MART = ("set_aside", "letter_language", "score_min", "score_max", "stated_va")
AS_STORED = {"note_id": "text_hash", "language": "letter_language"}  # A part's `language` is its source's.
NO_LETTERS = pl.DataFrame(schema={"note_id": pl.String, "text": pl.String})


@dataclass(frozen=True)
class ReadingCaches:
    """The rules' output for those texts of each part that needed it. `evidence` is what `findings` takes from it."""

    skims: Cache
    readings: Cache
    mentions: Cache
    evidence: Cache

    @classmethod
    def of(cls, workspace: Workspace, versions: Mapping[str, str]) -> "ReadingCaches":
        return cls(*(Cache(workspace, kind.name, versions) for kind in fields(cls)))

    @property
    def all(self) -> tuple[Cache, ...]:
        return self.skims, self.readings, self.mentions, self.evidence

    def texts_read(self, part: str) -> pl.Series:
        return self.readings.texts(part) if self.mentions.has(part) and self.evidence.has(part) else NO_TEXTS

    def add(self, parts: Parts, texts: pl.DataFrame, reading: Reading, library: Library) -> None:
        """`readings` goes last, as it says which texts are done."""
        evidence = letter_findings(reading, library, circumstances(reading, texts))
        for part, hashes in parts.items():
            kept = self.texts_read(part)
            if kept.is_empty():
                self.readings.path(part).unlink(missing_ok=True)
            self.mentions.add(part, rows_of(reading.mentions, hashes), kept)
            self.evidence.add(part, rows_of(evidence, hashes), kept)
            self.readings.add(part, rows_of(reading.notes, hashes), kept)

    def load(self, part: str) -> Reading:
        return Reading(self.readings.scan([part]).collect(), self.mentions.scan([part]).collect())


def rule_versions(workspace: Workspace, languages: Iterable[str]) -> dict[str, str]:
    storage = code_fingerprint("etl/mart/letters.py", "etl/mart/circumstances.py", "etl/concepts/scores.py")
    return {language: fingerprint(reader_version(language, workspace.rules), storage) for language in languages}


def gather(cache: Cache, index: pl.DataFrame) -> pl.LazyFrame:
    """The cached rows of the texts in `index`, with its columns. One join serves all parts, as each would be slow."""
    paths = {part: cache.path(part) for part in index["part"].unique().sort()}
    files = index["part"].replace({part: path.name for part, path in paths.items()})
    return (
        pl.scan_parquet(list(paths.values()), glob=False, include_file_paths="found_in")
        .rename(AS_STORED, strict=False)
        .join(index.with_columns(file=files).lazy(), on="text_hash", maintain_order="left")
        .filter(pl.col("found_in").str.ends_with(pl.col("file")))  # A text may also be in a part of another language.
        .drop("found_in", "file")
    )


def mart_inputs(caches: ReadingCaches, letters: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """`readings` has a row for each of `letters`. All that `is_read` leaves out share one `text_id`.

    The many rows of `letter_findings` hold numbers and categories, which are lighter than hashes and words.
    """
    index = letters.filter("is_read").select(*INDEX_SCHEMA).unique(maintain_order=True).with_row_index("text_id")
    if index.height:
        notes, found = gather(caches.readings, index), gather(caches.evidence, index)
    else:  # Only for their columns.
        rules = load_rules("en")
        reading = read_notes(NO_LETTERS, rules)
        empty = reading.notes, letter_findings(reading, rules.library, circumstances(reading, NO_LETTERS))
        notes, found = (index.join(rows.rename(AS_STORED, strict=False), on="text_hash").lazy() for rows in empty)
    skimmed, named = pl.lit(index.height, pl.UInt32).alias("text_id"), ["source", "note_id", *INDEX_SCHEMA]
    read = notes.select(*index.columns, *FOR_THE_MART)
    readings = [
        letters.lazy().filter("is_read").select(named).join(read, on=list(INDEX_SCHEMA)),
        letters.lazy().remove("is_read").select(*named, skimmed, "letter_language"),
    ]
    findings = [found.drop(*INDEX_SCHEMA), SKIMMED_FINDINGS.lazy().with_columns(skimmed)]
    return {
        "readings": pl.concat(readings, how="diagonal").collect(),
        "letter_findings": pl.concat(findings, how="diagonal").cast({pl.String: pl.Categorical}).collect(),
    }
