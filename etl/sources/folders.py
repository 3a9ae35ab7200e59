"""Every file of an input, so that none can be passed over unnoticed."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from etl.errors import UserError
from etl.sources.tables import TABLE_SUFFIXES

OWN_FOLDER_MARKS = {"run.lock", "afqi.duckdb"}  # Of a workspace, and of published tables.
NOT_DATA = re.compile(
    r"(?i)\.|~\$|(?:readme|leesmij|lisezmoi)(?:\.\w+)?$"
    r"|(?:lost\+found|system volume information|\$recycle\.bin|thumbs\.db|desktop\.ini)$"
)


def walk(path: Path) -> list[Path]:
    """Follows links. Hidden files, the lock files of an open workbook, and afqi's own folders are not data."""
    if not path.exists():
        raise UserError(f"{path}: no such file or folder. Check the path, and that its drive is mounted.")
    return [path] if path.is_file() else sorted(files_under(path, set()))


def files_under(folder: Path, visited: set[Path]) -> Iterator[Path]:
    if (real := folder.resolve()) in visited:
        return
    visited.add(real)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: (entry.is_symlink(), entry.name))
    except PermissionError:
        raise UserError(f"{folder}: this folder cannot be read. Give afqi's account the right, or move it.") from None
    if OWN_FOLDER_MARKS & {entry.name for entry in entries}:
        return
    for entry in entries:
        path = folder / entry.name
        if NOT_DATA.match(entry.name):
            continue
        if entry.is_dir():
            yield from files_under(path, visited)
        elif entry.is_file():
            yield path
        elif entry.is_symlink():
            place = path if is_table(path) or not path.suffix else folder / f"*{file_type(path)}"
            raise UserError(f"{place}: this link leads nowhere. Check that its drive is mounted, or remove it.")


def is_table(path: Path) -> bool:
    return path.name.lower().endswith(TABLE_SUFFIXES)


def file_type(path: Path) -> str:
    """All that may be shown of a file that could be named after a patient."""
    return path.suffix.lower() if re.fullmatch(r"\.\w{1,4}|\.parquet", path.suffix) else ".*"


def by_type(paths: Iterable[Path]) -> dict[str, int]:
    return dict(sorted(Counter(map(file_type, paths)).items()))
