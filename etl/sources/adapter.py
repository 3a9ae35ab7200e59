"""What the load asks of a kind of source. A role is the table that a file fills, such as `letters` or `labs`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

import polars as pl

from etl.store.warehouse import Connection


class Adapter(Protocol):
    stays_query: str  # From the loaded rows to `core.stays`.
    lists_stays: bool  # Whether a table says which stays exist. If not, the letters do.

    def paths(self) -> dict[str, Path | None]: ...
    def letter_batches(self, path: Path) -> Iterator[pl.DataFrame]: ...
    def letter_rows(self, path: Path, table: pl.DataFrame) -> pl.DataFrame: ...
    def load_table(self, con: Connection, role: str, path: Path, into: str) -> None: ...
