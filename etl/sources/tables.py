"""Users' tables, in any format that they save, as batches of text columns under our names."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

import polars as pl

from etl.errors import UserError
from etl.sources.headers import Columns, Required, positions
from etl.sources.regular_csv import Irregular, regular_cells
from etl.sources.rows import Dialect, Rows, csv_dialect, csv_rows, open_text
from etl.sources.workbooks import workbook_tables

Headers = dict[str, list[str]]
Finder = Callable[[list[str]], dict[str, int]]  # From a header to the place of each of our columns.

BATCH_CHARACTERS = 20_000_000
BATCH_ROWS = 100_000
PARQUET_COMPRESSION = 4  # Roughly, for text.
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".parquet", ".jsonl", *WORKBOOKS)


def read_batches(
    path: Path, columns: Columns, required: Required, encoding: str | None = None, headers: Headers | None = None
) -> Iterator[pl.DataFrame]:
    """At least one batch. Blank cells are null, empty rows are dropped, and `row` is the number in the file.

    `headers` is filled with the file's own, each with the columns that it became."""

    def find_columns(header: list[str]) -> dict[str, int]:
        places = positions(path, header, columns, required)
        if headers is not None:
            for at, name in enumerate(header):
                headers[name.strip()] = [column for column in places if places[column] == at]
            headers.pop("", None)
        return places

    if not path.is_file():
        raise UserError(f"{path}: no such file. Check the path.")
    with unreadable_files(path):
        for batch in raw_batches(path, columns, required, encoding, find_columns):
            yield batch.with_columns(
                pl.exclude("row", "text").str.strip_chars_end("\0").str.strip_chars().replace("", None)
            )


@contextmanager
def unreadable_files(path: Path) -> Iterator[None]:
    """The libraries' own messages quote the file, so they are replaced."""
    try:
        yield
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise UserError(f"{path}: the gzip file is cut off or damaged. Copy or download it again.") from None
    except UnicodeError:
        raise UserError(f"{path}: the file mixes encodings, or is cut off. Save it as UTF-8.") from None
    except (pl.exceptions.PolarsError, json.JSONDecodeError):
        raise UserError(f"{path}: the file is damaged, or is not what its extension says. Export it again.") from None


def raw_batches(
    path: Path, columns: Columns, required: Required, encoding: str | None, find: Finder
) -> Iterator[pl.DataFrame]:
    suffix = path.suffix.lower()
    if suffix == ".parquet":
        yield from typed_batches(path, pl.scan_parquet(path, glob=False), find)
    elif suffix == ".jsonl":
        with open_text(path) as file:
            records = [json.loads(line) for line in file if line.strip()]
        frame = pl.DataFrame(records, infer_schema_length=None, strict=False)
        yield from typed_batches(path, frame.lazy(), find)
    elif suffix in WORKBOOKS:
        for rows in workbook_tables(path, columns, required):
            header = rows[0][1] if rows else []
            yield from named_batches(row_cells(path, header, iter(rows)), header, find)
    else:
        dialect = csv_dialect(path, columns, required, encoding)
        with closing(csv_rows(path, dialect)) as from_the_header:
            _, header = next(from_the_header, (0, []))
        yield from named_batches(csv_cells(path, header, dialect), header, find)


def named_batches(batches: Iterator[pl.DataFrame], header: list[str], find: Finder) -> Iterator[pl.DataFrame]:
    """Our columns, without blank rows and without the header, which joined files repeat."""
    cells = {name: pl.when(pl.col(str(at)) != "").then(str(at)) for name, at in find(header).items()}
    is_filled = pl.any_horizontal(pl.exclude("row").str.contains(r"\S"))
    is_header = pl.all_horizontal(pl.col(str(at)) == name for at, name in enumerate(header))
    for batch in batches:
        yield batch.filter(is_filled & ~is_header).select(**cells, row="row")


def csv_cells(path: Path, header: list[str], dialect: Dialect) -> Iterator[pl.DataFrame]:
    """As `row_cells`, which it leaves only the part of the file that is irregular."""
    done = 0
    try:
        for cells in regular_cells(path, dialect, len(header), BATCH_CHARACTERS):
            yield from cells.with_columns(row=pl.int_range(pl.len()) + done + 1).iter_slices(BATCH_ROWS)
            done += cells.height
    except Irregular:
        yield from row_cells(path, header, islice(csv_rows(path, dialect), done, None))


def row_cells(path: Path, header: list[str], rows: Rows) -> Iterator[pl.DataFrame]:
    """At least one batch, with `row` and a column for each place in the header."""
    width = max((at + 1 for at, name in enumerate(header) if name.strip()), default=0)
    numbers: list[int] = []
    kept: list[list[str]] = []
    characters = 0

    def batch() -> pl.DataFrame:
        cells = {str(at): pl.Series([row[at] for row in kept], dtype=pl.String) for at in range(len(header))}
        return pl.DataFrame({**cells, "row": pl.Series(numbers, dtype=pl.Int64)})

    for number, row in rows:
        if any(map(str.strip, row if len(row) < width else row[len(header) :])):
            raise UserError(
                f"{path}, row {number}: {len(row)} fields, where the header has {width}. Either the file is cut off, "
                "or a text with a separator or a line break is not in quotes. Export it again, with quotes."
            )
        if characters > BATCH_CHARACTERS or len(kept) >= BATCH_ROWS:
            yield batch()
            numbers, kept, characters = [], [], 0
        numbers.append(number)
        kept.append(row + [""] * (len(header) - len(row)))
        characters += sum(map(len, row))
    yield batch()


def typed_batches(path: Path, table: pl.LazyFrame, find: Finder) -> Iterator[pl.DataFrame]:
    schema = table.collect_schema()
    names = schema.names()
    places = find(names)
    cells = [as_text(pl.nth(at), schema[names[at]]).alias(name) for name, at in places.items()]
    rows = table.select(pl.len()).collect().item()
    table = table.select(cells).with_row_index("row", 1).cast({"row": pl.Int64})
    if rows == 0:
        yield table.collect()
        return
    size = BATCH_CHARACTERS * rows // (path.stat().st_size * PARQUET_COMPRESSION)
    for chunk in table.collect_batches(chunk_size=max(1, min(size, BATCH_ROWS))):
        # Compression hides the true size: very repetitive text is far longer than its file.
        pieces = 1 + int(chunk.estimated_size()) // (2 * BATCH_CHARACTERS)
        yield from chunk.iter_slices(-(-chunk.height // pieces))


def as_text(column: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if isinstance(dtype, pl.List):
        return column.cast(pl.List(pl.String)).list.join(";")
    if dtype.is_decimal():
        return column.cast(pl.String).str.replace(r"\.0+$", "")
    if dtype.is_float():  # Whole numbers become floats wherever a table has passed through pandas with a gap.
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return column.cast(pl.String)
