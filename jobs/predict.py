"""`predict`: a trained model's answer for each note in a file."""

from pathlib import Path

import polars as pl

from etl.progress import track
from etl.publish.outputs import check_table_output
from etl.publish.table_file import write_table
from etl.sources.notes_table import read_notes_table
from etl.workspace import Workspace
from models.examples import is_readable, read_examples
from models.store import load_model, model_folder


def predict(workspace: Workspace, name: str, path: Path, output: Path, text_column: str | None) -> str:
    check_table_output(workspace, output, path)
    model = load_model(model_folder(workspace, name))
    notes = read_notes_table(path, text_column=text_column)
    language = model.options.language
    batches = read_examples(notes, model.options.task, language, workspace.rules)
    answers = []
    for examples in track(batches, "predicting"):
        readable = examples.select(is_readable(language)).to_series()
        answers.append(model.predict(examples).with_columns(pl.when(readable).then(pl.col("label", "probability"))))
    table = pl.concat(answers)
    write_table(table, output)
    said = f"{output}: {len(table):,} notes."
    if unread := table["label"].null_count():
        said += f" No label for {unread:,}: empty, unreadable, or not in the model's language ({language})."
    return said
