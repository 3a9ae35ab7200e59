"""Tables written as the file that a user asks for. In a spreadsheet, text stays text."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, TypeVar

import polars as pl

from etl.errors import UserError
from etl.files import UNFINISHED, replacing

FORMATS = (".csv", ".parquet", ".xlsx")
EXCEL_ROWS = 1_048_575
STARTS_A_FORMULA = r"^\s*[=+@-]"
NUMBER = r"^[+-]?\d+([.,]\d+)?$"

Frame = TypeVar("Frame", pl.DataFrame, pl.LazyFrame)


def check_format(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise UserError(f"{path}: the extension sets the format. End the name with {', '.join(FORMATS)}.")


def write_table(frame: pl.DataFrame | pl.LazyFrame, path: Path) -> None:
    check_format(path)
    if path.suffix.lower() == ".xlsx":
        write_workbook({"afqi": frame.lazy().collect()}, path)
        return
    with replacing(path) as draft, draft.open("wb") as file:
        if path.suffix.lower() == ".parquet":
            frame.lazy().sink_parquet(file)
        else:
            without_formulas(frame.lazy()).sink_csv(file)


def write_batches(batches: Iterable[pl.DataFrame], path: Path) -> int:
    """For a table that may not fit in memory. Takes at least one batch, and returns the number of rows."""
    with TemporaryDirectory(prefix=".", suffix=UNFINISHED, dir=scratch_beside(path)) as scratch:
        parts, rows = [], 0
        for number, batch in enumerate(batches):
            parts.append(Path(scratch) / f"{number}.parquet")
            batch.write_parquet(parts[-1], compression="lz4")
            rows += batch.height
            if path.suffix.lower() == ".xlsx":
                refuse_too_many(path, rows)
        write_table(pl.scan_parquet(parts, glob=False), path)
    return rows


def scratch_beside(path: Path) -> Path:
    """The system's own scratch folder may be small, or on a disk that is not meant for patient data."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.parent


def refuse_too_many(path: Path, rows: int) -> None:
    if rows > EXCEL_ROWS:
        raise UserError(f"{path}: Excel holds at most {EXCEL_ROWS:,} rows. Write .csv or .parquet instead.")


def without_formulas(frame: Frame) -> Frame:
    """CSV has no types; a leading apostrophe is how a spreadsheet is told that a cell is text."""
    text = pl.col(pl.String)
    is_formula = text.str.contains(STARTS_A_FORMULA) & ~text.str.contains(NUMBER)
    return frame.with_columns(pl.when(is_formula).then("'" + text).otherwise(text).name.keep())


def write_workbook(sheets: Mapping[str, pl.DataFrame], path: Path) -> None:
    refuse_too_many(path, max(frame.height for frame in sheets.values()))
    with replacing(path) as draft:
        fill_workbook(sheets, draft)


def fill_workbook(sheets: Mapping[str, pl.DataFrame], file: Path | BinaryIO) -> None:
    from xlsxwriter import Workbook

    options = {"default_date_format": "yyyy-mm-dd", "nan_inf_to_errors": True, "remove_timezone": True}
    with Workbook(file, options | {"in_memory": True}) as book:
        for name, frame in sheets.items():
            sheet = book.add_worksheet(name)
            # The plain `write` takes text such as {=1+1} for a formula, whatever the options say.
            sheet.add_write_handler(str, lambda target, *cell: target.write_string(*cell))
            sheet.write_row(0, 0, frame.columns, book.add_format({"bold": True}))
            for number, row in enumerate(frame.iter_rows(), 1):
                sheet.write_row(number, 0, row)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, frame.height, frame.width - 1)
            sheet.autofit()
