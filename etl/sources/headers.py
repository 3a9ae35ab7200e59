"""Finding the header of a table, under whatever title, and knowing its columns by their usual names."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from etl.errors import UserError

Columns = Mapping[str, Sequence[str]]  # Our name for a column, and the headers that mean it, best first.

# Only cells of this shape are repeated in a message: in a file without a header, the first row is a letter.
SAFE_TO_SHOW = re.compile(r"[^\W\d][\w()/-]{0,24}( [\w()/-]{1,15})?")
LONGEST_HEADER = 80
A_NUMBER = re.compile(r"(^|[,;\t|]) *\d+ *($|[,;\t|])")


class MissingColumn(UserError):
    def __init__(self, path: Path, column: str, header: Sequence[str]) -> None:
        self.column = column
        names = [cell.strip() for cell in header if cell.strip()]
        shown = ", ".join(name if SAFE_TO_SHOW.fullmatch(name) else "…" for name in names)
        wanted = "with the letter's text" if column == "text" else f"named {column}"
        found = f"Found: {shown}." if names else "No header row was found."
        super().__init__(f"{path}: no column {wanted}. {found}")


def plain(header: str) -> str:
    """`Patiënt-nr.` and `patient_nr` are the same header."""
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", header).lower()) or header.strip()


def accepted(column: str, others: Sequence[str]) -> Sequence[str]:
    """Our own name comes first, unless the list gives it a place."""
    return others if column in others else (column, *others)


def looks_like_data(row: Sequence[str]) -> bool:
    return any(len(cell) > LONGEST_HEADER or A_NUMBER.search(cell) for cell in row)


def recognised(row: Sequence[str], columns: Columns) -> int:
    known = {plain(name) for column, others in columns.items() for name in accepted(column, others)}
    return sum(len(cell) <= LONGEST_HEADER and plain(cell) in known for cell in row)


def header_rank(row: Sequence[str], columns: Columns) -> tuple[int, int]:
    """The likeliest header is the row with the most known names, and then the widest."""
    known, width = recognised(row, columns), sum(map(bool, row))
    return (known, width) if known > 1 or (width and not looks_like_data(row)) else (-1, 0)


def positions(path: Path, header: Sequence[str], columns: Columns, required: Collection[str]) -> dict[str, int]:
    """Where each of our columns stands. Of several names for one column, the first listed wins."""
    cells = [plain(cell) for cell in header]
    found: dict[str, int] = {}
    for column, others in columns.items():
        name = next((plain(name) for name in accepted(column, others) if plain(name) in cells), None)
        if name is None:
            if column in required:
                raise MissingColumn(path, column, header)
        elif cells.count(name) > 1:
            raise UserError(f"{path}: two columns have the same header, both read as {column}. Rename or remove one.")
        else:
            found[column] = cells.index(name)
    return found
