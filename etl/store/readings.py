"""Reading the letters that have not been read with today's rules, and what the readings give the mart."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import polars as pl

from etl.fingerprint import code_fingerprint, fingerprint
from etl.store.cache import Cache
from etl.text.extraction.drugs import ANTIARRHYTHMICS, ORAL_ANTICOAGULANTS
from etl.text.fields.conditions import RISK_FACTORS
from etl.text.reader import Reading, read_notes
from etl.text.rules import load_rules
from etl.text.version import reader_version
from etl.workspace import Workspace

SCORE_FACTORS = [*RISK_FACTORS, "age", "sex"]
NO_LETTERS = pl.DataFrame(schema={"note_id": pl.String, "text": pl.String})


@dataclass(frozen=True)
class ReadingCaches:
    """The rules' output for each part. `evidence` is the few mentions that every night needs."""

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

    def save(self, part: str, reading: Reading) -> None:
        self.mentions.save(part, reading.mentions)
        self.evidence.save(part, first_evidence(reading.mentions))
        self.readings.save(part, reading.notes)

    def load(self, part: str) -> Reading:
        return Reading(self.readings.scan([part]).collect(), self.mentions.scan([part]).collect())


def rule_versions(workspace: Workspace, languages: Iterable[str]) -> dict[str, str]:
    storage = code_fingerprint("etl/store/readings.py")
    return {language: fingerprint(reader_version(language, workspace.rules), storage) for language in languages}


def first_evidence(mentions: pl.DataFrame) -> pl.DataFrame:
    """The first span that shows each of the score's factors, and what became of each drug that an indicator needs."""
    is_drug = pl.col("concept").is_in([*ORAL_ANTICOAGULANTS, *ANTIARRHYTHMICS])
    is_factor = pl.col("concept").is_in(SCORE_FACTORS) & (pl.col("presence") == "present")
    return (
        mentions.filter(is_drug | is_factor, subject="patient")
        .sort("start")
        .select("note_id", "concept", "start", "end", "status", drug=pl.when(is_drug).then("value"))
        .unique(["note_id", "concept", "drug", "status"], keep="first", maintain_order=True)
    )


def gather(cache: Cache, index: pl.DataFrame) -> pl.DataFrame:
    """The cached rows of the texts in `index`, keyed as it is: by language, text hash and part."""
    scans = [cache.scan([part]).with_columns(part=pl.lit(part)) for part in index["part"].unique().sort()]
    return pl.concat(scans).rename({"note_id": "text_hash"}).join(index.lazy(), on=["text_hash", "part"]).collect()


def mart_inputs(caches: ReadingCaches, index: pl.DataFrame) -> dict[str, pl.DataFrame]:
    if index.height:
        return {"readings": gather(caches.readings, index), "evidence": gather(caches.evidence, index)}
    notes, mentions = read_notes(NO_LETTERS, load_rules("en"))  # Only for their columns.
    empty = {"readings": notes, "evidence": first_evidence(mentions)}
    return {name: index.join(rows, left_on="text_hash", right_on="note_id") for name, rows in empty.items()}
