"""What the load asks of a kind of source. A role is the table that a file fills, such as `letters` or `labs`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, SupportsInt

import polars as pl

from etl.store.warehouse import Connection


@dataclass
class Understood:
    """What was made of one file."""

    headers: dict[str, list[str]] = field(default_factory=dict)  # What each became: nothing, where it is ignored.
    rows: int = 0
    unused: dict[str, int] = field(default_factory=dict)  # Rows that were not used, by reason.
    cells_unread: dict[str, int] = field(default_factory=dict)  # By column, in rows that were used.
    unknown_names: dict[str, int] = field(default_factory=dict)  # The commonest tests or drugs that we do not know.

    def leave_out(self, reason: str, rows: SupportsInt) -> None:
        if int(rows):
            self.unused[reason] = self.unused.get(reason, 0) + int(rows)

    @property
    def is_used(self) -> bool:
        return not self.rows or sum(self.unused.values()) < self.rows


class Adapter(Protocol):
    stays_query: str  # From the loaded rows to `core.stays`.
    lists_stays: bool  # Whether a table says which stays exist. If not, the letters do.

    def paths(self) -> dict[str, Path | None]:
        """The file or folder of each role."""

    def letter_batches(self, path: Path, understood: Understood) -> Iterator[pl.DataFrame]:
        """Cells as text, with `text` and `row`."""

    def letter_rows(self, path: Path, table: pl.DataFrame, understood: Understood) -> pl.DataFrame:
        """One file's other cells as columns of `loaded.letters`."""

    def load_table(self, con: Connection, role: str, path: Path, understood: Understood) -> None:
        """Inserts a file's rows, under the variables `source` and `file`."""


def insert_rows(table: str, query: str, file: str = "getvariable('file')") -> str:
    return f"INSERT INTO {table} BY NAME SELECT getvariable('source') AS source, {file} AS file, * FROM ({query})"
