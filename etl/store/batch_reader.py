"""Skimming or reading a batch of stored letters into the caches: the same in a thread, a process and a cluster."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import polars as pl

from etl.store.cache import rows_of
from etl.store.letters import Parts, language_of, read_part
from etl.store.readings import ReadingCaches
from etl.text.reader import read_notes
from etl.text.rules import Rules, load_rules
from etl.text.skimming import skim_notes
from etl.text.version import LANGUAGES
from etl.workspace import Workspace


@dataclass(frozen=True)
class BatchReader:
    """It is sent along with each batch, so it holds only names."""

    workspace: Workspace
    caches: ReadingCaches
    threads: int

    def skim(self, parts: Parts) -> None:
        skims = skim_notes(self.texts(parts), self.rules(parts), self.threads)
        for part, hashes in parts.items():
            self.caches.skims.add(part, rows_of(skims, hashes), self.caches.skims.texts(part))

    def read(self, parts: Parts) -> None:
        texts, rules = self.texts(parts), self.rules(parts)
        self.caches.add(parts, texts, read_notes(texts, rules, self.threads), rules.library)

    def texts(self, parts: Parts) -> pl.DataFrame:
        return pl.concat(read_part(self.workspace, part, hashes) for part, hashes in parts.items())

    def rules(self, parts: Parts) -> Rules:
        language = language_of(min(parts))
        return rules_of_version(language, self.workspace.rules, self.caches.readings.versions[language])


@lru_cache(len(LANGUAGES))
def rules_of_version(language: str, own_rules: Path, version: str) -> Rules:
    """Loaded once a process, until they change."""
    return load_rules(language, own_rules)
