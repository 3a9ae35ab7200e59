"""A table of patient data, written batch by batch to a file that only its owner can read."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import polars as pl
from pyarrow.parquet import ParquetWriter

from etl.files import replacing
from etl.publish.table_file import EXCEL_ROWS, without_formulas, write_table

OWNER_ONLY = 0o600


def write_private(batches: Iterable[pl.DataFrame], path: Path) -> int:
    """Takes at least one batch, and returns the number of rows."""
    batches, kind, rows = iter(batches), path.suffix.lower(), 0
    first = next(batches)
    if kind == ".xlsx":
        for batch in batches:
            if first.vstack(batch, in_place=True).height > EXCEL_ROWS:
                break  # write_table refuses it, so there is no need to read on.
        write_table(first, path)
        path.chmod(OWNER_ONLY)
        return first.height
    with replacing(path) as draft, draft.open("wb") as file:
        draft.chmod(OWNER_ONLY)
        if kind == ".csv":
            first.clear().write_csv(file)
            for batch in chain([first], batches):
                without_formulas(batch).write_csv(file, include_header=False)
                rows += batch.height
        else:
            with ParquetWriter(file, first.to_arrow().schema, compression="zstd") as writer:
                for batch in chain([first], batches):
                    writer.write_table(batch.to_arrow())
                    rows += batch.height
    return rows
