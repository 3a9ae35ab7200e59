"""Loading the letters of a source's changed files: texts into parts, all else into `loaded.letters`."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import polars as pl

import sql
from etl.progress import track
from etl.settings import Source
from etl.sources.adapter import Adapter
from etl.sources.changes import Changes, File, delete_files
from etl.sources.conversions import Converter
from etl.sources.inputs import Inputs
from etl.store.warehouse import Connection, registered

OF_FILES = "source = getvariable('source') AND file IN (SELECT unnest(?))"
# A file that is read again only because the settings or afqi changed keeps its place among the arrivals.
RECORD_DELIVERIES = """
    INSERT INTO state.deliveries
    SELECT getvariable('source'), delivery,
        coalesce(min(earlier.arrival), (SELECT coalesce(max(arrival), 0) + 1 FROM state.deliveries))
    FROM (SELECT DISTINCT file, modified_ns, delivery FROM new_letters WHERE delivery IS NOT NULL)
    LEFT JOIN (
        SELECT DISTINCT file, modified_ns, arrival FROM loaded.letters JOIN state.deliveries USING (source, delivery)
        WHERE source = getvariable('source')
    ) AS earlier USING (file, modified_ns)
    WHERE delivery NOT IN (SELECT delivery FROM state.deliveries WHERE source = getvariable('source'))
    GROUP BY delivery
"""
DROP_ROWS_READ_AGAIN = """
    DELETE FROM loaded.letters AS old
    WHERE source = getvariable('source') AND EXISTS (
        FROM new_letters AS new
        WHERE (new.file, new.note_id) = (old.file, old.note_id)
            AND (new.modified_ns = old.modified_ns OR new.delivery IS NULL)
    )
"""


def read_letters(converter: Converter, adapter: Adapter, inputs: Inputs, changes: Changes) -> list[pl.DataFrame]:
    """Stores the texts, and returns the rest of each file's rows. Touches no table, so it can run beside others."""
    if inputs.letters_are_documents:
        return [document_rows(converter, inputs, changes.to_read)] if changes.to_read else []
    files = track(changes.to_read, f"{converter.source.name}: files")
    rows = [table_rows(converter, adapter, file) for file in files]
    converter.flush()
    return rows


def table_rows(converter: Converter, adapter: Adapter, file: File) -> pl.DataFrame:
    def batches() -> Iterator[pl.DataFrame]:
        parsed = one_ahead(adapter.letter_batches(file.path, file.understood))
        for batch in track(parsed, f"{file.name}: batches of letters"):
            yield converter.cells(
                batch if "text" in batch.columns else batch.with_columns(text=pl.lit(None, pl.String))
            )

    table = pl.concat(batches(), how="diagonal")
    texts = table.select("text_hash", "delivered_hash", "delivered_length", "format", "unreadable")
    return (
        adapter.letter_rows(file.path, table, file.understood)
        .hstack(texts)
        .with_columns(file=pl.lit(file.name), modified_ns=pl.lit(file.modified_ns, pl.Int64))
    )


def one_ahead(batches: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """The next is parsed while this one is hashed and checked."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = thread.submit(next, batches, None)
            yield batch


def document_rows(converter: Converter, inputs: Inputs, files: list[File]) -> pl.DataFrame:
    """Each is a letter, a stay and a patient. Its text is attached later, as that of any document."""
    names = {path: name for name, path in inputs.documents.items()}
    rows = [(file.name, file.name, names[file.path], file.modified_ns) for file in files]
    table = pl.DataFrame(rows, ["note_id", "file", "document", "modified_ns"], orient="row")
    return converter.cells(table.with_columns(text=pl.lit(None, pl.String), row_number=1, has_own_id=True))


def replace_letters(con: Connection, source: Source, changes: Changes, files: list[pl.DataFrame]) -> None:
    every_column = con.sql("FROM loaded.letters LIMIT 0").pl()
    with registered(con, "file_rows", pl.concat([every_column, *files], how="diagonal_relaxed")):
        con.execute(f"CREATE OR REPLACE TEMP TABLE new_letters AS {sql.query('sources/letters')}")
    con.execute(RECORD_DELIVERIES)
    if source.mirror:
        delete_files(con, "loaded.letters", source.name, changes.outdated)
        con.execute("DELETE FROM loaded.letters WHERE source = ? AND retired", [source.name])
    elif changes.outdated:
        if source.mirror is None:  # Without ids, only its absence from its own file shows that a letter was corrected.
            names = [file.name for file in changes.to_read]
            delete_files(con, "loaded.letters", source.name, names, "NOT has_own_id")
        con.execute(f"UPDATE loaded.letters SET retired = true WHERE {OF_FILES}", [changes.outdated])
        con.execute(DROP_ROWS_READ_AGAIN)
    con.execute("INSERT INTO loaded.letters BY NAME FROM new_letters; DROP TABLE new_letters")
