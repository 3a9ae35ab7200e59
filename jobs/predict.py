"""`predict`: a trained model's answer for each note in a file."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl

from etl.progress import track
from etl.publish.table_file import check_output, write_table
from etl.sources.notes_table import read_notes_table
from etl.workspace import Workspace
from models.examples import is_readable, with_readings
from models.store import load_model, model_folder


def predict(workspace: Workspace, name: str, path: Path, output: Path, text_column: str | None) -> str:
    check_output(output)
    model = load_model(model_folder(workspace, name))
    batches = (
        with_readings(notes, model.options.task, model.options.language, workspace.rules)
        for notes in read_notes_table(path, text_column=text_column)
    )
    answers = []
    for examples in track(_one_ahead(batches), "predicting"):
        readable = examples.select(is_readable()).to_series()
        answers.append(model.predict(examples).with_columns(pl.when(readable).then(pl.col("label", "probability"))))
    table = pl.concat(answers)
    write_table(table, output)
    unread = table["label"].null_count()
    return f"{output}: {len(table):,} notes" + (
        f"; {unread:,} empty or unreadable ones have no label." if unread else "."
    )


def _one_ahead(batches: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """The rules read the next batch while the model, which keeps only one core busy, works on this one."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = reader.submit(next, batches, None)
            yield batch
