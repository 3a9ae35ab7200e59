"""`explain`: the words behind a model's answers, on a page, with checks of those explanations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from etl.errors import UserError
from etl.files import replacing
from etl.progress import log, track
from etl.publish.outputs import check_output
from etl.sources.notes_table import read_notes_table
from etl.workspace import Workspace
from jobs.explain.audit import awaits_audit
from jobs.explain.page import Check, page
from models.evaluation.card import table
from models.examples import is_readable, with_readings
from models.explain import methods
from models.explain.checks import deletion_checks
from models.explain.word_lists import read_word_lists
from models.labelled.dataset import Dataset, Origin, load_dataset
from models.model import Model
from models.seen import saw_patient, unseen
from models.store import load_model, model_folder

LONGEST_NOTE = 100_000  # Characters. SHAP and LIME read a note a thousand times.
NOTES_TO_DRAW_FROM = 500  # Of each label. Only these are read.
SPARE = 10  # Times a larger sample, as most notes of a file may have been trained on.


@dataclass(frozen=True)
class Request:
    methods: Sequence[str]
    note_ids: Sequence[str]
    sample: int
    variants: int


def explain(
    workspace: Workspace,
    name: str,
    origin: Origin | Path,
    request: Request,
    word_lists: Path | None,
    output: Path | None,
) -> str:
    """What it returns quotes no note, and so may go to a log."""
    if output and output.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"{output}: the explanations are a web page. End its name in .html.")
    if output:
        check_output(workspace, output, origin if isinstance(origin, Path) else origin.data)
    folder = model_folder(workspace, name)
    model = load_model(folder)
    chosen = methods.choose_methods(model.options, request.methods)
    lists = read_word_lists(word_lists, model.classes) if word_lists else None
    examples = _examples(workspace, folder, model, origin, request)

    def read(texts: list[str]) -> pl.DataFrame:
        notes = pl.DataFrame({"text": texts}).with_columns(note_id=pl.lit(""))
        return with_readings(notes, model.options.task, model.options.language, workspace.rules)

    answers = model.predict(examples)
    explained = {
        method: [
            methods.explain(method, model, read, examples[row], answers["label"][row], request.variants)
            for row in track(range(len(examples)), methods.TITLES[method])
        ]
        for method in chosen
    }
    labelled = "label" in examples
    truth = (examples if labelled else answers)["label"].to_list()
    measure = "Accuracy" if labelled else "Agreement with the model's own answer"
    checks = [
        Check(
            f"{measure} on these {len(examples)} notes, with only their five top words and without them",
            deletion_checks(model, read, explained, truth),
        )
    ]
    if lists:
        checks.append(Check("Share of the top words' weight on your lists", lists.shares(explained)))

    output = output or workspace.home / "explanations" / f"{name}.html"
    with replacing(output) as draft:
        notes = answers.with_columns(truth=examples["label"] if labelled else None)
        draft.write_text(page(name, notes, explained, checks), encoding="utf-8")
    tables = [f"{check.title}:\n\n{table(check.header, check.rows)}" for check in checks]
    return "\n\n".join([*tables, f"The notes, highlighted: {output}. That page holds note text."])


def _examples(
    workspace: Workspace, folder: Path, model: Model, origin: Origin | Path, request: Request
) -> pl.DataFrame:
    """The notes asked for, else a sample with equally many of each label: a rare one matters most."""
    task, language, seed = model.options.task, model.options.language, model.options.seed
    enough = max(NOTES_TO_DRAW_FROM, SPARE * request.sample)

    def some_left(rows: pl.DataFrame, place: str) -> pl.DataFrame:
        if rows.is_empty():
            raise UserError(f"{place}: {folder.name} was trained on all of these patients. Give others, or --note.")
        return rows

    def candidates(found: Dataset) -> pl.DataFrame:
        if request.note_ids or found.examples.is_empty():
            return _asked_for(found.examples, request, found.name)
        rows = some_left(found.examples.filter(~saw_patient(folder, found.examples)), found.name)
        return rows.sample(fraction=1, shuffle=True, seed=seed).filter(pl.int_range(pl.len()).over("label") < enough)

    if isinstance(origin, Path):
        place, notes = str(origin), pl.concat(read_notes_table(origin)).select("note_id", "text")
        if not request.note_ids:
            notes = notes.sample(fraction=1, shuffle=True, seed=seed).head(enough)
        examples = with_readings(_asked_for(notes, request, place), task, language, workspace.rules)
    else:
        dataset = load_dataset(workspace, task, replace(origin, language=language), candidates)
        place, examples = dataset.name, _asked_for(dataset.examples, request, dataset.name)
        examples = examples if request.note_ids else some_left(unseen(examples, folder), place)
    is_blind = awaits_audit(workspace, examples)
    if is_blind.any() and (request.note_ids or is_blind.all()):
        raise UserError(f"{place}: a note that is asked for awaits its audit, which must be blind. Choose others.")
    examples = examples.filter(~is_blind)
    usable = examples.filter(is_readable(language), pl.col("text").str.len_chars() <= LONGEST_NOTE)
    unusable = f"empty, only a headline, or longer than {LONGEST_NOTE:,} characters"
    if usable.is_empty():
        raise UserError(f"{place}: no note to explain: each is {unusable}. Choose others.")
    if len(usable) < len(examples):
        log.info("left out %s: %s", len(examples) - len(usable), unusable)
    if request.note_ids:
        return usable
    usable = usable.sample(fraction=1, shuffle=True, seed=seed)
    labels = usable["label"] if "label" in usable else model.predict(usable)["label"]
    return usable.sort(pl.int_range(pl.len()).over(pl.lit(labels)), maintain_order=True).head(request.sample)


def _asked_for(notes: pl.DataFrame, request: Request, place: str) -> pl.DataFrame:
    if not request.note_ids:
        return notes
    if missing := set(request.note_ids).difference(notes["note_id"]):
        raise UserError(f"{place}: nothing to explain has the id {min(missing)}. Check --note.")
    return notes.filter(pl.col("note_id").is_in(list(request.note_ids)))
