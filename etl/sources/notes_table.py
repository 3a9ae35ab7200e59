"""Letters in a table, a folder of tables or a folder of .txt files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from etl.errors import UserError
from etl.sources.column_names import USUAL_HEADERS
from etl.sources.folders import is_table, walk
from etl.sources.headers import recognised
from etl.sources.rows import open_text
from etl.sources.tables import read_batches, unreadable_files
from etl.sources.values import refuse_blanks

TEXT_FILES_PER_BATCH = 1000


def letter_files(path: Path) -> tuple[list[Path], bool]:
    """The files at a path, and whether each is one letter rather than a table."""
    files = walk(path)
    texts = [file for file in files if file.suffix.lower() == ".txt"]
    tables = [file for file in files if is_table(file)]
    if path.is_file():
        return files, False
    if texts and tables:
        raise UserError(
            f"{path}: this folder holds both tables ({tables[0].name}) and .txt letters ({len(texts)}). "
            "Give each kind a folder of its own."
        )
    return texts or tables, bool(texts)


def text_file_batches(folder: Path, files: Sequence[Path], encoding: str | None = None) -> Iterator[pl.DataFrame]:
    for first in range(0, len(files), TEXT_FILES_PER_BATCH):
        batch = files[first : first + TEXT_FILES_PER_BATCH]
        ids = [file.relative_to(folder).as_posix() for file in batch]
        yield pl.DataFrame({"note_id": ids, "text": [one_letter(file, encoding) for file in batch]})


def one_letter(path: Path, encoding: str | None) -> str:
    with unreadable_files(path), open_text(path, encoding) as file:
        text = file.read()
    refuse_table(path, text)
    return text


def refuse_table(path: Path, text: str) -> None:
    first_line = text.partition("\n")[0].split("\t")
    if len(first_line) > 1 and recognised(first_line, {"text": USUAL_HEADERS["text"]}):
        raise UserError(f"{path}: this is a table, where a .txt file in a folder is one letter. Rename it to .tsv.")


def read_notes_table(
    path: Path, extra: Sequence[str] = (), optional: Sequence[str] = (), text_column: str | None = None
) -> Iterator[pl.DataFrame]:
    """Batches of `note_id`, `text` and further columns. Without ids, a note's id is its number in the input."""
    files, are_letters = letter_files(path)
    if not files:
        raise UserError(f"{path}: this folder has no CSV, xlsx, Parquet or .txt files. Check the path.")
    if are_letters:
        if extra:
            raise UserError(f"{path}: .txt files have no column named {extra[0]}. Give a table instead.")
        yield from text_file_batches(path, files)
        return
    columns = {name: USUAL_HEADERS.get(name, ()) for name in ("text", *extra, *optional)}
    columns["note_id"] = (*USUAL_HEADERS["note_id"], "id")
    if text_column:
        columns["text"] = (text_column, "text")
    seen = 0
    for file in files:
        for batch in read_batches(file, columns, required=("text", *extra)):
            if "note_id" not in batch.columns:
                batch = batch.with_columns(note_id=(pl.int_range(pl.len()) + seen + 1).cast(pl.String))
            refuse_blanks(file, batch, "note_id")
            seen += batch.height
            yield batch.select("note_id", pl.col("text").fill_null(""), pl.exclude("note_id", "text", "row"))
