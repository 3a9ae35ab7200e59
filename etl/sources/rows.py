"""The rows of a CSV file, as text, from the header on."""

import csv
import gzip
import io
import math
import re
from collections.abc import Generator, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple, cast

from etl.errors import UserError
from etl.sources.headers import Columns, Required, header_rank

Row = tuple[int, list[str]]  # With its number, as a spreadsheet shows it.
Rows = Iterator[Row]

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # Strictest first: nearly any bytes are valid Windows-1252.
SAMPLE_BYTES = 1 << 20
NON_ASCII = bytes(range(128, 256))
UTF8_ACCENT = re.compile(rb"[\xc2\xc3\xe2][\x80-\xbf]")
SEPARATORS = ",;\t|"
NO_SEPARATOR = "\x1f"  # In a table of one column, commas and semicolons are text.
TITLE_ROWS = 30
LONGEST_HEADER_LINE = 1_000_000
LONGEST_FIELD = 50_000_000

csv.field_size_limit(LONGEST_FIELD)


class Dialect(NamedTuple):
    encoding: str
    title_lines: int | None  # Above the header, if there is one.
    separator: str = NO_SEPARATOR
    padded: bool = False  # Whether a blank follows each separator.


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
    if encoding == "cp1252" and len(UTF8_ACCENT.findall(sample)) > sample.decode(errors="replace").count("\ufffd"):
        raise UserError(f"{path}: the file is UTF-8 but for a few bytes. Export it again in one encoding.")
    return "utf_8_sig" if encoding == "utf_8" else encoding


def open_text(path: Path, encoding: str | None = None) -> io.TextIOWrapper:
    return io.TextIOWrapper(open_bytes(path), encoding=encoding or encoding_of(path), newline="")


def find_header(lines: list[str], columns: Columns, required: Required) -> tuple[int, str] | None:
    """The header's line, and the separator. Below an open quote comes a letter, whose lines are no header."""
    ranks = {
        (at, separator): header_rank(
            next(csv.reader([line], delimiter=separator, skipinitialspace=True)), columns, required
        )
        for at, line in enumerate(lines)
        for separator in SEPARATORS
        if not any(above.count('"') % 2 for above in lines[:at])
    }
    best = max(ranks, key=ranks.__getitem__, default=None)
    if best is None or not ranks[best].possible:
        return None
    at, separator = best
    return at, next((each for each in separator + SEPARATORS if each in lines[at]), NO_SEPARATOR)


def csv_dialect(path: Path, columns: Columns, required: Required, encoding: str | None = None) -> Dialect:
    encoding = encoding or encoding_of(path)
    with open_text(path, encoding) as file:
        lines = [line[:LONGEST_HEADER_LINE] for line in islice(file, TITLE_ROWS)]
    if not lines:
        raise UserError(f"{path}: the file is empty. Export it again.")
    if not (header := find_header(lines, columns, required)):
        return Dialect(encoding, title_lines=None)
    at, separator = header
    return Dialect(encoding, at, separator, padded=f"{separator} " in lines[at])


def csv_rows(path: Path, dialect: Dialect) -> Generator[Row]:
    if (number := dialect.title_lines) is None:
        return
    with open_text(path, dialect.encoding) as file:
        lines = islice(file, number, None)
        rows = csv.reader(lines, delimiter=dialect.separator, skipinitialspace=dialect.padded, strict=True)
        try:
            for row in rows:
                number += 1
                yield number, row
        except csv.Error as error:
            raise UserError(f"{path}, row {number + 1}: {csv_fault(error)}") from None


def csv_fault(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"a field is longer than {LONGEST_FIELD:,} characters. Look for a quote that is never closed."
    if "end of data" in str(error):
        return "the file ends inside a quoted field, so it was cut off or a quote is never closed. Export it again."
    return 'a quote inside a quoted field is not doubled. Export it again, writing each " as "".'
