"""Finding the header of a table, under whatever title, and knowing its columns by their usual names."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from etl.errors import UserError

Columns = Mapping[str, Sequence[str]]  # Our name for a column, and the headers that mean it, best first.
Required = Collection[str | tuple[str, ...]]  # Of a tuple, any one will do.

ONE_WORD = re.compile(r"[^\W\d][\w()/.-]{0,29}")
MOST_WORDS_SHOWN = 4
LONGEST_HEADER = 80
A_NUMBER = re.compile(r"(^|[,;\t|]) *\d+ *($|[,;\t|])")


class MissingColumn(UserError):
    def __init__(self, path: Path, column: str, header: Sequence[str], columns: Columns) -> None:
        self.column = column
        wanted = "with the letter's text" if column == "text" else f"named {column}"
        self.cause = f"{path}: no column {wanted}. {found_headers(header, columns)}"
        super().__init__(f"{self.cause}\nGive that column the header {column}.")


def found_headers(header: Sequence[str], columns: Columns) -> str:
    """In a file without a header the first row is a letter, so a row is shown only if it is surely a header."""
    names = [cell.strip() for cell in header if cell.strip()]
    if not names:
        return "No header row was found."
    is_known = recognised(names, columns) > 1 and all(len(name.split()) <= MOST_WORDS_SHOWN for name in names)
    if is_known or all(map(ONE_WORD.fullmatch, names)):
        return f"Found: {', '.join(names)}."
    return "Its first row is not shown here, as it may be a letter."


def folded(text: str) -> str:
    """In lower case, without accents or spaces at the ends."""
    return (
        "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each)).lower().strip()
    )


@lru_cache(maxsize=4096)
def plain(header: str) -> str:
    """`Patiënt-nr.` and `patient_nr` are the same header."""
    return re.sub(r"[^a-z0-9]", "", folded(header)) or header.strip()


def accepted(column: str, others: Sequence[str]) -> Sequence[str]:
    """Our own name comes first, unless the list gives it a place."""
    return others if column in others else (column, *others)


def looks_like_data(row: Sequence[str]) -> bool:
    return any(len(cell) > LONGEST_HEADER or A_NUMBER.search(cell) for cell in row)


@cache
def plain_names(*names: str) -> frozenset[str]:
    return frozenset(map(plain, names))


def recognised(row: Sequence[str], columns: Columns) -> int:
    known = plain_names(*(name for column, others in columns.items() for name in accepted(column, others)))
    return sum(len(cell) <= LONGEST_HEADER and plain(cell) in known for cell in row)


class Rank(NamedTuple):
    """How likely a row is to be the header. Higher is likelier."""

    possible: bool
    complete: bool
    known: int
    width: int


def choices(need: str | tuple[str, ...]) -> tuple[str, ...]:
    return (need,) if isinstance(need, str) else need


def header_rank(row: Sequence[str], columns: Columns, required: Required) -> Rank:
    known, width = recognised(row, columns), sum(map(bool, row))
    complete = all(
        recognised(row, {column: columns[column] for column in choices(need) if column in columns}) for need in required
    )
    return Rank(known > 1 or (width > 0 and not looks_like_data(row)), complete, known, width)


def positions(path: Path, header: Sequence[str], columns: Columns, required: Required) -> dict[str, int]:
    """Where each of our columns stands. Of several names for one column, the first listed wins."""
    cells = [plain(cell) for cell in header]
    found: dict[str, int] = {}
    for column, others in columns.items():
        name = next((plain(name) for name in accepted(column, others) if plain(name) in cells), None)
        if name is None:
            continue
        if cells.count(name) > 1:
            raise UserError(f"{path}: two columns have the same header, both read as {column}. Rename or remove one.")
        found[column] = cells.index(name)
    for need in map(choices, required):
        if not found.keys() & set(need):
            raise MissingColumn(path, need[0], header, columns)
    return found
