"""Loading the letters of a source's changed files: texts into parts, all else into `loaded.letters`."""

from collections.abc import Iterable, Iterator

import polars as pl

import sql
from etl.progress import track
from etl.settings import Source
from etl.sources.changes import Changes, delete_outdated
from etl.sources.kinds import adapter_for
from etl.sources.notes_table import text_file_batches
from etl.store.letters import LetterWriter, with_hashes
from etl.store.warehouse import Connection, registered
from etl.workspace import Workspace

# A file's present content goes before its earlier content, even where a restored copy has an older date.
DROP_OLDER_VERSIONS = """
    DELETE FROM loaded.letters AS old
    WHERE source = ? AND retired AND EXISTS (
        FROM loaded.letters AS new
        WHERE new.source = old.source AND new.file = old.file AND new.note_id = old.note_id AND NOT new.retired
    )
"""


def read_letters(workspace: Workspace, source: Source, changes: Changes, are_text_files: bool) -> pl.DataFrame | None:
    """Stores the texts, and returns the rest of each row. Touches no table, so it can run beside other loading."""
    if not changes.to_read:
        return None
    writer = LetterWriter(workspace, source.language)
    read = text_files if are_text_files else tables
    rows = pl.concat(read(writer, source, changes), how="diagonal_relaxed")
    writer.flush()
    return rows


def stored(writer: LetterWriter, batches: Iterable[pl.DataFrame]) -> pl.DataFrame:
    kept = []
    for batch in map(with_hashes, batches):
        writer.add(batch)
        kept.append(batch.drop("text"))
    return pl.concat(kept, how="diagonal")


def tables(writer: LetterWriter, source: Source, changes: Changes) -> Iterator[pl.DataFrame]:
    adapter = adapter_for(source)
    for file in track(changes.to_read, f"{source.name}: files"):
        table = stored(writer, track(adapter.letter_batches(file.path), f"{file.name}: batches of letters"))
        rows = adapter.letter_rows(file.path, table)
        yield rows.with_columns(file=pl.lit(file.name), modified_ns=pl.lit(file.modified_ns, pl.Int64))


def text_files(writer: LetterWriter, source: Source, changes: Changes) -> Iterator[pl.DataFrame]:
    batches = text_file_batches(source.input, [file.path for file in changes.to_read], source.encoding)
    yield stored(writer, track(batches, f"{source.name}: batches of letters")).with_columns(
        file="note_id",
        modified_ns=pl.Series([file.modified_ns for file in changes.to_read]),
        row_number=1,
        has_own_id=True,
    )


def replace_letters(con: Connection, source: Source, changes: Changes, rows: pl.DataFrame | None) -> None:
    if source.mirror:
        delete_outdated(con, "loaded.letters", source, changes)
        con.execute("DELETE FROM loaded.letters WHERE source = ? AND retired", [source.name])
    elif changes.outdated:
        if source.mirror is None:  # Without ids, only its absence from its own file shows that a letter was corrected.
            con.execute(
                "DELETE FROM loaded.letters WHERE source = ? AND NOT has_own_id AND file IN (SELECT unnest(?))",
                [source.name, [file.name for file in changes.to_read]],
            )
        con.execute(
            "UPDATE loaded.letters SET retired = true WHERE source = ? AND file IN (SELECT unnest(?))",
            [source.name, changes.outdated],
        )
    if rows is not None:
        every_column = con.sql("FROM loaded.letters LIMIT 0").pl()
        with registered(con, "file_rows", pl.concat([every_column, rows], how="diagonal_relaxed")):
            con.execute(f"INSERT INTO loaded.letters BY NAME {sql.query('sources/letters')}")
        if changes.outdated:
            con.execute(DROP_OLDER_VERSIONS, [source.name])
