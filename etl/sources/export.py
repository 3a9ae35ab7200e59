"""A hospital's own export: a table of letters, and long tables beside it."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

import sql
from etl.settings import Source
from etl.sources.letter_columns import export_batches, letter_rows
from etl.sources.long_tables import FACTS, long_table_rows
from etl.store.warehouse import Connection, registered

QUERIES = {"diagnoses": "core/coded_diagnoses", "labs": "sources/labs", "medications": "sources/medications"}


class Export:
    stays_query, lists_stays = "core/export_stays", False

    def __init__(self, source: Source) -> None:
        self.source = source

    def paths(self) -> dict[str, Path | None]:
        return {"letters": self.source.input} | {role: getattr(self.source, role) for role in FACTS}

    def letter_batches(self, path: Path) -> Iterator[pl.DataFrame]:
        return export_batches(self.source, path)

    def letter_rows(self, path: Path, table: pl.DataFrame) -> pl.DataFrame:
        return letter_rows(self.source, path, table)

    def load_table(self, con: Connection, role: str, path: Path, into: str) -> None:
        with registered(con, "file_rows", long_table_rows(self.source, role, path)):
            con.execute(into.format(query=sql.query(QUERIES[role])))
