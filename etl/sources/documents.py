"""Letters whose text is in a document: those of a folder, and those that a `file` column names."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from etl.errors import UserError
from etl.progress import track
from etl.sources.changes import describe
from etl.sources.conversions import Converter
from etl.sources.headers import folded
from etl.sources.inputs import is_document
from etl.sources.unfinished import is_open_for_writing
from etl.store.warehouse import Connection, registered

DOCUMENTS_PER_BATCH = 1000
LONGEST_PATH = 250
TAKE_TEXTS = """
    UPDATE loaded.letters AS letters SET
        text_hash = texts.text_hash, delivered_hash = texts.delivered_hash, format = texts.format,
        unreadable = texts.unreadable, document_stamp = texts.document_stamp, delivered_length = NULL
    FROM texts
    WHERE source = getvariable('source') AND NOT retired AND letters.document = texts.document
"""
# A document that a table now names is no longer a letter of its own.
DROP_TWINS = """
    DELETE FROM loaded.letters
    WHERE source = getvariable('source') AND retired AND file = note_id AND delivered_hash IN (
        SELECT delivered_hash FROM loaded.letters
        WHERE source = getvariable('source') AND file <> note_id AND document_stamp IS NOT NULL
    )
"""
MARK_MISSING = """
    UPDATE loaded.letters SET unreadable = 'missing_file'
    WHERE source = getvariable('source') AND document IS NOT NULL AND document_stamp IS NULL
        AND (unreadable IS NOT NULL OR delivered_length IS NULL)
"""


@dataclass(frozen=True)
class Link:
    path: Path
    stamp: str  # Changes with the file, and with how it is converted.


class Documents:
    """Only files inside the folder can be named, so that a cell cannot make afqi open any other."""

    def __init__(self, paths: Mapping[str, Path], version: str = "", folder: Path | None = None) -> None:
        """`folder` is that of a table which was named by itself. It is not listed, as it may hold anything."""
        self.paths, self.version, self.folder = paths, version, folder
        self.by_file_name: dict[str, list[tuple[list[str], Path]]] = defaultdict(list)
        for name, path in paths.items():
            self.by_file_name[steps(name)[0]].append((steps(name), path))

    def find(self, name: str) -> Path | None:
        """One path must end in the other: D:\\out\\2024\\a.pdf and a.pdf can be 2024/a.pdf, but 2023/a.pdf cannot."""
        if path := self.paths.get(name.replace("\\", "/")):
            return path
        if self.folder:
            return beside(self.folder, name)
        named = steps(name)
        fitting = [
            (min(len(own), len(named)), path)
            for own, path in self.by_file_name.get(named[0], [])
            if all(step == other for step, other in zip(own, named, strict=False))
        ]
        best = [path for length, path in fitting if length == max(fitting)[0]]
        return best[0] if len(best) == 1 else None

    def links(self, con: Connection) -> dict[str, Link]:
        """For each name in the loaded rows that leads to a file."""
        query = (
            "SELECT DISTINCT document FROM loaded.letters WHERE source = getvariable('source') AND document IS NOT NULL"
        )
        found = {name: self.find(name) for (name,) in con.execute(query).fetchall()}
        return {name: Link(path, describe(path, name, self.version).signature) for name, path in found.items() if path}


def beside(folder: Path, name: str) -> Path | None:
    """Of a full path, which may be another server's, the longest ending that is in the folder."""
    parts = [part for part in re.split(r"[/\\:]", name[-LONGEST_PATH:]) if part.strip(". ")]
    firsts = range(len(parts)) if re.match(r"[/\\]|\w:", name) else [0]
    endings = (folder.joinpath(*parts[first:]) for first in firsts)
    return next((path for path in endings if is_document(path) and path.is_file()), None)


def steps(name: str) -> list[str]:
    """From the file's name up."""
    return [step for step in folded(name).replace("\\", "/").split("/")[::-1] if step != "."] or [""]


def document_texts(con: Connection) -> pl.DataFrame:
    """What each document gave when it was last read."""
    return con.sql("""
        SELECT DISTINCT ON (document) document, document_stamp, text_hash, delivered_hash, format, unreadable
        FROM loaded.letters WHERE source = getvariable('source') AND document_stamp IS NOT NULL ORDER BY retired
    """).pl()


def attach_documents(con: Connection, converter: Converter, links: Mapping[str, Link], before: pl.DataFrame) -> int:
    """Returns how many were read. A document that has gone keeps its text."""
    before = before.filter(converter.writer.holds(before["text_hash"]))
    stamps = dict(before.select("document", "document_stamp").rows())
    names = [name for name, link in links.items() if stamps.get(name) != link.stamp]
    texts = [before.filter(~pl.col("document").is_in(names))]
    for first in track(range(0, len(names), DOCUMENTS_PER_BATCH), "batches of documents"):
        batch = {name: links[name] for name in names[first : first + DOCUMENTS_PER_BATCH]}
        if any(is_open_for_writing(link.path) for link in batch.values()):
            raise UserError(
                f"{converter.source.name}: a document is still being written. Run again when its export has ended."
            )
        converted = converter.documents([link.path for link in batch.values()])
        stamped = pl.DataFrame({"document": list(batch), "document_stamp": [link.stamp for link in batch.values()]})
        texts.append(converted.hstack(stamped))
    converter.flush()
    with registered(con, "texts", pl.concat(texts, how="diagonal")):
        con.execute(TAKE_TEXTS)
    con.execute(MARK_MISSING + ";" + DROP_TWINS)
    return len(names)
