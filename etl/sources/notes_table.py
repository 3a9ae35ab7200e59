"""Letters for a command that has no warehouse: a table, a document, or a folder of either."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path

import polars as pl

from etl.errors import UserError
from etl.progress import log
from etl.sources.column_names import USUAL_HEADERS
from etl.sources.conversions import refuse_table
from etl.sources.documents import DOCUMENTS_PER_BATCH, Documents
from etl.sources.folders import by_type, is_table, walk
from etl.sources.formats.batches import cells_as_text, documents_as_text
from etl.sources.inputs import is_document
from etl.sources.tables import read_batches
from etl.sources.values import refuse_blanks


def tables_at(path: Path) -> list[Path]:
    """A .txt file that is named by itself is a table."""
    if path.is_file():
        return [path] if path.suffix.lower() == ".txt" or not is_document(path) else []
    return list(filter(is_table, walk(path)))


def documents_in(folder: Path) -> dict[str, Path]:
    return {file.relative_to(folder).as_posix(): file for file in walk(folder) if is_document(file)}


def read_notes_table(path: Path, text_column: str | None = None) -> Iterator[pl.DataFrame]:
    """Batches of `note_id` and `text`, which is empty where a letter is unreadable."""
    reasons = Counter[str]()
    for batch in read_with_reasons(path, text_column):
        reasons.update(batch["unreadable"].drop_nulls())
        yield batch.drop("unreadable")
    for reason, count in reasons.most_common():
        log.warning("set aside as %s: %s", reason, f"{count:,}")


def read_with_reasons(path: Path, text_column: str | None = None) -> Iterator[pl.DataFrame]:
    """A document's id is its path. Without ids, a row's is its number in the input."""
    tables = tables_at(path)
    documents = {} if tables else {path.name: path} if path.is_file() else documents_in(path)
    if not tables and not documents:
        raise UserError(f"{path}: this folder has no table (CSV, xlsx, Parquet) or documents. Check the path.")
    used = {*tables, *documents.values()}
    for batch in table_batches(path, tables, text_column, used) if tables else document_batches(documents):
        yield batch.select("note_id", "text", "unreadable")
    for kind, count in by_type(set(walk(path)) - used).items():
        log.warning("files not used: %s %s", f"{count:,}", kind)


def document_batches(documents: Mapping[str, Path]) -> Iterator[pl.DataFrame]:
    for names in pl.DataFrame({"note_id": list(documents)}).iter_slices(DOCUMENTS_PER_BATCH):
        paths = [documents[name] for name in names["note_id"]]
        letters = documents_as_text(paths)
        for path, text in zip(paths, letters["text"], strict=True):
            if path.suffix.lower() == ".txt":
                refuse_table(path, text)
        yield names.hstack(letters)


def table_batches(root: Path, tables: list[Path], text_column: str | None, used: set[Path]) -> Iterator[pl.DataFrame]:
    """Adds the documents that a `file` column names to `used`."""
    columns = {name: USUAL_HEADERS[name] for name in ("text", "file")} | {"note_id": (*USUAL_HEADERS["note_id"], "id")}
    if text_column:
        columns["text"] = (text_column, "text")
    beside = cache(lambda: Documents(documents_in(root if root.is_dir() else root.parent)))
    seen = 0
    for file in tables:
        for batch in read_batches(file, columns, required=["text" if text_column else ("text", "file")]):
            if "note_id" not in batch.columns:
                batch = batch.with_columns(note_id=(pl.int_range(pl.len()) + seen + 1).cast(pl.String))
            refuse_blanks(file, batch, "note_id")
            seen += batch.height
            batch = cells_as_text(batch if "text" in batch else batch.with_columns(text=pl.lit(None, pl.String)))
            yield with_documents(batch, beside, used) if "file" in batch else batch


def with_documents(batch: pl.DataFrame, beside: Callable[[], Documents], used: set[Path]) -> pl.DataFrame:
    """For the rows that have no text of their own."""
    batch = batch.with_row_index("place")
    linked = batch.drop_nulls(["unreadable", "file"])
    paths = {place: path for place, name in linked["place", "file"].iter_rows() if (path := beside().find(name))}
    used.update(paths.values())
    found = documents_as_text(list(paths.values())).with_columns(place=pl.Series(list(paths), dtype=pl.UInt32))
    missing = linked.select("place", unreadable=pl.lit("missing_file"))
    return batch.update(missing, on="place").update(found, on="place", include_nulls=True)
