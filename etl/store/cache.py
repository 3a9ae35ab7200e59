"""What has been worked out for each part of the letters: skims, readings, mentions, evidence and predictions.

A file is named for its part and for the version of whatever made it, so a change of rules, code or model
simply finds no file.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import polars as pl

from etl.files import replacing
from etl.fingerprint import fingerprint
from etl.store.letters import language_of
from etl.workspace import Workspace

ROW_GROUP_ROWS = 20_000
DAMAGE = (OSError, pl.exceptions.PolarsError)  # A damaged file counts as missing, and is made again.
NO_TEXTS = pl.Series("note_id", [], pl.String)

Frame = TypeVar("Frame", pl.DataFrame, pl.LazyFrame)


@dataclass(frozen=True)
class Cache:
    workspace: Workspace
    kind: str
    versions: Mapping[str, str]  # By language.

    def path(self, part: str) -> Path:
        return self.workspace.notes / self.kind / f"{part}.{self.versions[language_of(part)]}.parquet"

    def has(self, part: str) -> bool:
        try:
            pl.read_parquet_schema(self.path(part))
        except DAMAGE:
            return False
        return True

    def texts(self, part: str) -> pl.Series:
        """Those that have a row."""
        try:
            return self.scan([part]).select("note_id").collect().to_series()
        except DAMAGE:
            return NO_TEXTS

    def add(self, part: str, rows: pl.DataFrame, kept: pl.Series) -> None:
        """Beside the rows of the `kept` texts. Any others are what a killed run left."""
        if kept.len():
            rows = rows_of(self.scan([part]), kept).collect().vstack(rows)
        self.save(part, rows)

    def save(self, part: str, rows: pl.DataFrame) -> None:
        with replacing(self.path(part)) as draft:
            rows.write_parquet(draft, compression_level=1, row_group_size=ROW_GROUP_ROWS)

    def scan(self, parts: Iterable[str]) -> pl.LazyFrame:
        return pl.scan_parquet([self.path(part) for part in parts], glob=False)


def rows_of(rows: Frame, hashes: pl.Series) -> Frame:
    return rows.filter(pl.col("note_id").is_in(hashes.implode()))


def drop_other_files(workspace: Workspace, caches: Iterable[Cache], parts: Iterable[str]) -> None:
    """Remove what older rules and models left."""
    parts = list(parts)
    current = {cache.path(part) for cache in caches for part in parts if language_of(part) in cache.versions}
    for path in set(workspace.notes.glob("*/*.*.parquet")) - current:
        path.unlink(missing_ok=True)


def files_version(workspace: Workspace) -> str:
    """Tells whether any letters or caches were lost. A night that rebuilds few patients would not notice."""
    return fingerprint(sorted((path.name, path.stat().st_size) for path in workspace.notes.glob("*/*.parquet")))
