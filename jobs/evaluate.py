"""`evaluate`: a model's figures on its held-out patients, or on other labelled notes."""

from dataclasses import replace
from datetime import date
from pathlib import Path

import polars as pl

from etl.errors import UserError
from etl.files import replacing
from etl.publish.outputs import check_output, check_table_output
from etl.publish.table_file import write_table
from etl.workspace import Workspace
from models.evaluation.assessment import assess, wrong_answers
from models.evaluation.card import figures, label_caveat
from models.labelled.dataset import FILE_LABELS, Origin, load_dataset
from models.seen import unseen
from models.store import METRICS, load_model, model_folder, read_json, verify, write_json


def evaluate(workspace: Workspace, name: str, origin: Origin, output: Path | None, errors: Path | None) -> str:
    if output and output.suffix.lower() != ".json":
        raise UserError(f"{output}: the figures are written as JSON. End the name with .json.")
    folder = model_folder(workspace, name)
    verify(folder)
    record = read_json(folder / METRICS)
    if errors:
        check_table_output(workspace, errors, origin.data, output)
        if origin == Origin() and record["data"]["labels"] == FILE_LABELS:
            raise UserError(f"{name} was trained on {record['data']['from']}. To list its errors, give that as --data.")
    if origin == Origin() and not errors:
        heading = f"{name}, on the patients of {record['data']['from']} that training held out."
        caveat, assessment = record["caveat"], record["held_out"]
    else:
        model = load_model(folder)
        dataset = load_dataset(workspace, model.options.task, replace(origin, language=model.options.language))
        examples = unseen(dataset.examples, folder)
        if examples.is_empty():
            raise UserError(f"{dataset.name}: {name} was trained on all of these patients. Evaluate it on others.")
        spellings = {label.lower(): label for label in model.classes}
        known = examples["label"].str.to_lowercase().replace_strict(spellings, default=None, return_dtype=pl.String)
        if known.is_null().all():
            raise UserError(f"{dataset.name}: none of its labels is one of {name}'s: {', '.join(model.classes)}.")
        examples = examples.with_columns(label=known.fill_null(examples["label"]))
        seen, until = len(dataset.examples) - len(examples), record["data"]["last_date"]
        heading = f"{name}, on {dataset.name}, without {seen:,} examples whose patient or text it was trained on."
        caveat = label_caveat(dataset.labels)
        assessment = assess(model, examples, record["data"]["majority_class"], until and date.fromisoformat(until))
        if errors:
            write_table(wrong_answers(model, examples), errors)
    if output:
        check_output(workspace, output, origin.data)
        with replacing(output) as draft:
            write_json(draft, assessment)
    return "\n".join([heading, caveat, figures(assessment)])
