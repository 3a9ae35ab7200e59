"""Reading back what the last run published. It takes no lock, so it works during a run."""

from collections.abc import Collection, Mapping
from pathlib import Path

import polars as pl

from etl.errors import UserError, WorkspaceBusy
from etl.store.history import HISTORY_TABLES

Tables = dict[str, pl.DataFrame]
Columns = Mapping[str, Collection[str]]  # By table; none named means all.


def read_published(folder: Path, wanted: Columns) -> Tables:
    """Tables of one and the same night."""
    tables = {name: read_table(folder / f"{name}.parquet", columns) for name, columns in wanted.items()}
    nights = {rows["run_id"][0] for name, rows in tables.items() if rows.height and name not in HISTORY_TABLES}
    if len(nights) > 1:
        raise WorkspaceBusy(f"{folder}: these tables are from two runs. Try again when `afqi run` has published.")
    return tables


def read_table(path: Path, columns: Collection[str]) -> pl.DataFrame:
    if not path.exists():
        raise UserError(f"{path}: this table has not been published yet. Run `afqi run` first.")
    try:
        with path.open("rb") as file:
            return pl.read_parquet(file, columns=[*columns, "run_id"] if columns else None)
    except pl.exceptions.PolarsError:
        raise UserError(f"{path}: this file is damaged. Delete it, and `afqi run` publishes it again.") from None
