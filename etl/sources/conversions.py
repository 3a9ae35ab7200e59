"""Turning cells and documents into text, and storing it. What was converted once is known by its hash."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from etl.errors import UserError
from etl.fingerprint import code_fingerprint, fingerprint
from etl.settings import Source
from etl.sources.column_names import USUAL_HEADERS
from etl.sources.formats.batches import cells_as_text, documents_as_text
from etl.sources.formats.limits import MOST_BYTES
from etl.sources.headers import recognised
from etl.sources.rows import open_text
from etl.store.letters import LetterWriter, with_hashes, write_part
from etl.workspace import Workspace

RESULT = dict.fromkeys(["delivered_hash", "text_hash", "format", "unreadable"], pl.String)


def converter_version(source: Source) -> str:
    return fingerprint(code_fingerprint("etl/sources/formats/*.py"), source.encoding)


class Converter:
    """Its memory lies beside the texts, outside the warehouse's transaction, so a blocked load loses no work."""

    def __init__(self, workspace: Workspace, source: Source, cores: int) -> None:
        self.source, self.cores, self.writer = source, cores, LetterWriter(workspace, source.language)
        self.path = workspace.notes / "conversions" / f"{source.name}.parquet"
        self.version, self.learnt = converter_version(source), False
        try:
            known = pl.read_parquet(self.path, glob=False).filter(version=self.version).select(*RESULT)
        except (OSError, pl.exceptions.PolarsError):
            known = pl.DataFrame(schema=RESULT)
        self.known = known.filter(self.writer.holds(known["text_hash"]))

    def cells(self, batch: pl.DataFrame) -> pl.DataFrame:
        """The batch with the columns of `RESULT` in place of its text."""
        delivered = with_hashes(batch.select("text")).rename({"text_hash": "delivered_hash"})
        new = self.unknown(delivered)
        converted = cells_as_text(new, self.cores)
        is_plain = converted["text"] == new["text"]
        plain = converted.filter(is_plain).with_columns(text_hash="delivered_hash")
        self.writer.add(plain)
        self.learn(with_hashes(converted.filter(~is_plain)) if not is_plain.all() else plain.clear())
        rows = batch.with_columns(delivered["delivered_hash"], delivered_length=pl.col("text").str.len_chars())
        results = pl.concat([plain.select(*RESULT), self.known])
        return rows.drop("text").join(results, on="delivered_hash", how="left", maintain_order="left")

    def documents(self, paths: Sequence[Path]) -> pl.DataFrame:
        """A row of `RESULT` for each. A .txt file is read as a cell, so that its hash is that of its text."""
        texts = [plain_text(path, self.source.encoding) for path in paths]
        rows = pl.DataFrame({"text": pl.Series(texts, dtype=pl.String)}).with_row_index("place")
        others = rows.filter(pl.col("text").is_null()).drop("text")
        others = others.with_columns(
            delivered_hash=pl.Series([content_hash(paths[at]) for at in others["place"]], dtype=pl.String)
        )
        if (new := self.unknown(others)).height:
            converted = documents_as_text([paths[place] for place in new["place"]], self.source.encoding, self.cores)
            self.learn(with_hashes(converted.with_columns(new["delivered_hash"])))
        read = [self.cells(rows.drop_nulls()), others.join(self.known, on="delivered_hash")]
        return pl.concat(read, how="diagonal").sort("place").select(*RESULT)

    def unknown(self, rows: pl.DataFrame) -> pl.DataFrame:
        is_first = pl.col("delivered_hash").is_first_distinct()
        return rows.filter(is_first).join(self.known, on="delivered_hash", how="anti", maintain_order="left")

    def learn(self, converted: pl.DataFrame) -> None:
        if converted.height:
            self.writer.add(converted)
            self.known, self.learnt = pl.concat([self.known, converted.select(*RESULT)], rechunk=True), True

    def flush(self) -> None:
        self.writer.flush()
        if self.learnt:
            write_part(self.path, self.known.with_columns(version=pl.lit(self.version)))
        self.learnt = False


def plain_text(path: Path, encoding: str | None) -> str | None:
    """None for a file that the converter must read, or give the reason why it cannot."""
    if path.suffix.lower() != ".txt" or path.stat().st_size > MOST_BYTES:
        return None
    try:
        with open_text(path, encoding) as file:
            text = file.read()
    except (UserError, UnicodeError, OSError):  # Their messages name the file.
        return None
    refuse_table(path, text)
    return text


def refuse_table(path: Path, text: str) -> None:
    first_line = text.partition("\n")[0].split("\t")
    if len(first_line) > 1 and recognised(first_line, {"text": USUAL_HEADERS["text"]}):
        raise UserError(f"{path}: this is a table, where a .txt file in a folder is one letter. Rename it to .tsv.")


def content_hash(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha1").hexdigest()[:32]
    except OSError:  # The converter reports it, without the name.
        return ""
