"""A CSV file that keeps to RFC 4180, parsed a block at a time, which is several times faster than a row at a time."""

import codecs
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from etl.sources.rows import Dialect, open_text

QUOTE = ord('"')


class Irregular(Exception):
    """From here on only `csv_rows` can read the file, or say what is wrong with it."""


def regular_cells(path: Path, dialect: Dialect, width: int, block_size: int) -> Iterator[pl.DataFrame]:
    """What `csv_rows` gives, header and blank rows included, in columns named by their place."""
    import pyarrow as pa
    from pyarrow import csv

    if dialect.title_lines != 0 or dialect.padded:
        raise Irregular
    names = list(map(str, range(width)))
    parsing = csv.ParseOptions(delimiter=dialect.separator, ignore_empty_lines=False)
    as_text = csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
    rest = b""
    for block in utf8_blocks(path, dialect.encoding, block_size):
        block = rest + block
        end = end_of_rows(block, dialect.separator)
        reading = csv.ReadOptions(column_names=names, block_size=end, use_threads=False)
        try:
            cells = csv.read_csv(pa.py_buffer(block).slice(0, end), reading, parsing, as_text)
        except pa.ArrowInvalid:  # A row of another width, or bytes that are not UTF-8.
            raise Irregular from None
        rest = block[end:]
        yield pl.DataFrame(cells)
    if rest:
        raise Irregular


def utf8_blocks(path: Path, encoding: str, size: int) -> Iterator[bytes]:
    """Without a byte order mark. The last ends in a line break."""
    is_utf8 = codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")
    with open_text(path, encoding) as file:
        blocks = iter(lambda: bytes(file.buffer.read(size)) if is_utf8 else file.read(size).encode(), b"")
        block = next(blocks, b"").removeprefix(codecs.BOM_UTF8)
        for following in blocks:
            yield block
            block = following
    yield block if block.endswith(b"\n") else block + b"\n"


def end_of_rows(block: bytes, separator: str) -> int:
    """Of those that are whole. Arrow would pass over a misplaced quote, so each must open or close a cell."""
    codes = np.frombuffer(block, np.uint8)
    quotes = np.flatnonzero(codes == QUOTE)
    end = block.rfind(b"\n")
    while (before := quotes.searchsorted(end)) % 2:
        end = block.rfind(b"\n", 0, quotes[before - 1])
    # Before the first byte comes the last, which ends a row.
    outside = codes[: end + 1].take(np.concatenate([quotes[:before:2] - 1, quotes[1:before:2] + 1]))
    if end < 0 or not np.isin(outside, list(f'{separator}"\r\n'.encode())).all():
        raise Irregular
    return end + 1
