"""The rows of a CSV file or a workbook, as text, from the header on."""

import csv
import gzip
import io
import math
from collections.abc import Generator, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, cast

from etl.errors import UserError
from etl.sources.headers import Columns, header_rank, recognised

Row = tuple[int, list[str]]  # With its number, as a spreadsheet shows it.
Rows = Iterator[Row]

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # Strictest first: nearly any bytes are valid Windows-1252.
SAMPLE_BYTES = 1 << 20
NON_ASCII = bytes(range(128, 256))
SEPARATORS = ",;\t|"
NO_SEPARATOR = "\x1f"  # In a table of one column, commas and semicolons are text.
TITLE_ROWS = 30
LONGEST_FIELD = 50_000_000
EXCEL_CELL_LIMIT = 32_767

csv.field_size_limit(LONGEST_FIELD)


def open_bytes(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb"))


def encoding_of(path: Path) -> str:
    from charset_normalizer import from_bytes

    with open_bytes(path) as file:
        # ASCII reads the same in every candidate, so the first block with anything else tells.
        sample = next((block for block in iter(partial(file.read, SAMPLE_BYTES), b"") if not block.isascii()), b"")
    if len(sample) == SAMPLE_BYTES:
        sample = sample.rstrip(NON_ASCII)
    matches = from_bytes(sample, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    if not matches:
        raise UserError(f"{path}: this is not UTF-8, UTF-16 or Windows-1252 text. Save it as UTF-8.")
    encoding = min((match.encoding for match in matches), key=ENCODINGS.index)
    return "utf_8_sig" if encoding == "utf_8" else encoding


def open_text(path: Path, encoding: str | None = None) -> IO[str]:
    return io.TextIOWrapper(open_bytes(path), encoding=encoding or encoding_of(path), newline="")


def csv_rows(path: Path, columns: Columns, encoding: str | None = None) -> Generator[Row]:
    with open_text(path, encoding) as file:
        lines = list(islice(file, TITLE_ROWS))
        # Below an open quote comes a letter, whose lines are no header.
        candidates = [
            (header_rank(next(csv.reader([line], delimiter=separator, skipinitialspace=True)), columns), -at, separator)
            for at, line in enumerate(lines)
            for separator in SEPARATORS
            if not any(above.count('"') % 2 for above in lines[:at])
        ]
        if not candidates:
            return
        (known, width), minus_skipped, separator = max(candidates, key=lambda candidate: candidate[:2])
        if known < 0:
            return
        if width == 1 and separator not in lines[-minus_skipped]:
            separator = next((other for other in SEPARATORS if other in lines[-minus_skipped]), NO_SEPARATOR)
        padded = f"{separator} " in lines[-minus_skipped]
        file.seek(0)
        rows = csv.reader(islice(file, -minus_skipped, None), delimiter=separator, skipinitialspace=padded, strict=True)
        number = -minus_skipped
        try:
            for number, row in enumerate(rows, 1 - minus_skipped):
                yield number, row
        except csv.Error as error:
            raise UserError(f"{path}, row {number + 1}: {csv_fault(error)}") from None


def csv_fault(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"a field is longer than {LONGEST_FIELD:,} characters. Look for a quote that is never closed."
    if "end of data" in str(error):
        return "the file ends inside a quoted field, so it was cut off or a quote is never closed. Export it again."
    return 'a quote inside a quoted field is not doubled. Export it again, writing each " as "".'


def workbook_tables(path: Path, columns: Columns) -> Iterator[Rows]:
    """The sheets that hold the table. A long export goes on over several; a cover sheet is passed over."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = [
                book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
                for name in book.sheet_names
            ]
    except CalamineError:
        raise UserError(f"{path}: this workbook is damaged or has a password. Save it again without one.") from None
    tables = [rows for sheet in sheets if (rows := from_header([list(map(as_text, row)) for row in sheet], columns))]
    most_known = max((recognised(rows[0][1], columns) for rows in tables), default=0)
    for rows in tables:
        if recognised(rows[0][1], columns) == most_known:
            refuse_cut_cells(path, rows)
            yield iter(rows)


def from_header(sheet: list[list[str]], columns: Columns) -> list[Row]:
    ranks = [header_rank(row, columns) for row in sheet[:TITLE_ROWS]]
    return list(enumerate(sheet, 1))[ranks.index(max(ranks)) :] if ranks and max(ranks)[0] >= 0 else []


def refuse_cut_cells(path: Path, rows: list[Row]) -> None:
    for number, row in rows:
        if any(len(cell) == EXCEL_CELL_LIMIT for cell in row):
            raise UserError(
                f"{path}, row {number}: a cell has exactly {EXCEL_CELL_LIMIT:,} characters, so it was cut off by "
                "Excel and the letter's end is missing. Export to CSV or Parquet, without passing through Excel."
            )


def as_text(cell: Any) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
