"""The rows of a workbook's sheets, as text, from each header on."""

from pathlib import Path

from etl.errors import UserError
from etl.sources.headers import Columns, Required, header_rank
from etl.sources.rows import TITLE_ROWS, Row

EXCEL_CELL_LIMIT = 32_767


def workbook_tables(path: Path, columns: Columns, required: Required) -> list[list[Row]]:
    """A long export goes on over several sheets, and a cover sheet is passed over. With no table: the first sheet."""
    tables: list[list[Row]] = []
    others: list[list[Row]] = []
    for number, sheet in enumerate(read_sheets(path), 1):
        ranks = [header_rank(row, columns, required) for row in sheet[:TITLE_ROWS]]
        if not ranks:
            continue
        best = max(ranks)
        rows = list(enumerate(sheet, 1))[ranks.index(best) :] if best.possible else []
        if best.possible and best.complete:
            refuse_cut_cells(path, rows)
            tables.append(rows)
        elif tables and len(sheet[0]) == len(tables[-1][0][1]):
            raise UserError(
                f"{path}: sheet {number} seems to go on without a header. Give it one, or remove the sheet."
            )
        else:
            others.append(rows)
    return tables or others[:1] or [[]]


def read_sheets(path: Path) -> list[list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
            return [[list(map(as_text, row)) for row in sheet.to_python(skip_empty_area=False)] for sheet in sheets]
    except CalamineError as error:
        if "limit exceeded" in str(error):
            raise UserError(
                f"{path}: a sheet spans too many cells to read, usually through one stray cell far from the table. "
                "In Excel, Ctrl+End goes to it: delete its row and column, and save."
            ) from None
        raise UserError(f"{path}: this workbook is damaged or has a password. Save it again without one.") from None


def refuse_cut_cells(path: Path, rows: list[Row]) -> None:
    for number, row in rows:
        if any(len(cell) == EXCEL_CELL_LIMIT for cell in row):
            raise UserError(
                f"{path}, row {number}: a cell has exactly {EXCEL_CELL_LIMIT:,} characters, so it was cut off by "
                "Excel and the letter's end is missing. Export to CSV or Parquet, without passing through Excel."
            )


def as_text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
