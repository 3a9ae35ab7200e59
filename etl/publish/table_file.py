"""Tables written as the file that a user asks for. In a spreadsheet, text stays text."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

import polars as pl

from etl.errors import UserError
from etl.files import replacing

FORMATS = (".csv", ".parquet", ".xlsx")
EXCEL_ROWS = 1_048_575
STARTS_A_FORMULA = r"^\s*[=+@-]"
NUMBER = r"^[+-]?\d+([.,]\d+)?$"

Frame = TypeVar("Frame", pl.DataFrame, pl.LazyFrame)


def check_output(path: Path, *taken: Path) -> None:
    """Lets a long job refuse a bad name before it starts."""
    if path.suffix.lower() not in FORMATS:
        raise UserError(f"{path}: the extension sets the format. End the name with {', '.join(FORMATS)}.")
    if path.resolve() in [other.resolve() for other in taken]:
        raise UserError(f"{path}: this would overwrite the notes, or another output. Choose another name.")


def write_table(frame: pl.DataFrame | pl.LazyFrame, path: Path) -> None:
    check_output(path)
    if path.suffix.lower() == ".xlsx":
        write_workbook({"afqi": frame.lazy().collect()}, path)
        return
    with replacing(path) as draft, draft.open("wb") as file:
        if path.suffix.lower() == ".parquet":
            frame.lazy().sink_parquet(file)
        else:
            without_formulas(frame.lazy()).sink_csv(file)


def without_formulas(frame: Frame) -> Frame:
    """CSV has no types; a leading apostrophe is how a spreadsheet is told that a cell is text."""
    text = pl.col(pl.String)
    is_formula = text.str.contains(STARTS_A_FORMULA) & ~text.str.contains(NUMBER)
    return frame.with_columns(pl.when(is_formula).then("'" + text).otherwise(text).name.keep())


def write_workbook(sheets: Mapping[str, pl.DataFrame], path: Path) -> None:
    from xlsxwriter import Workbook

    if any(frame.height > EXCEL_ROWS for frame in sheets.values()):
        raise UserError(f"{path}: Excel holds at most {EXCEL_ROWS:,} rows. Write .csv or .parquet instead.")
    options = {"default_date_format": "yyyy-mm-dd", "nan_inf_to_errors": True, "remove_timezone": True}
    with replacing(path) as draft, Workbook(draft, options | {"in_memory": True}) as book:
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
