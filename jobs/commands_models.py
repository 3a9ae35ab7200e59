"""Commands that train, measure and use models."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from jobs.console import Workspace

PATH = click.Path(path_type=Path)
POSITIVE = click.IntRange(min=1)


def with_options(*options: click.Option) -> Callable[[click.Command], click.Command]:
    def add(command: click.Command) -> click.Command:
        command.params.extend(options)
        return command

    return add


ORIGIN = (
    click.Option(["--data"], type=PATH, help="A table of labelled notes, instead of the warehouse."),
    click.Option(["--label-column"], metavar="HEADER", help="The labels' column in --data.  [default: the task]"),
    click.Option(["--text-column"], metavar="HEADER", help="The notes' column in --data, if its header is unusual."),
    click.Option(["--source"], metavar="NAME", help="Only this source of the warehouse."),
    click.Option(
        ["--labels"],
        type=click.Choice(["codes", "reviews", "rules"]),
        help="Only these labels of the warehouse.  [default: reviews, else codes; for score, else rules]",
    ),
)
LANGUAGE = click.Option(["--language"], type=click.Choice(["en", "nl", "es"]), help="Needed with --data.")


def model_options(repeatable: bool) -> tuple[click.Option, ...]:
    def varied(name: str, meaning: str, kind: object = str) -> click.Option:
        return click.Option([name], type=kind, multiple=repeatable, help=meaning + " Repeatable." * repeatable)

    long_notes = click.Choice(["mentions", "sections", "head", "tail", "head-tail", "segments"])
    return (
        varied("--recipe", "afqi's own, or the published one.", click.Choice(["default", "published"])),
        varied("--ngrams", "Most words in a TF-IDF term: 2, or 3 as published.", click.IntRange(1, 3)),
        click.Option(["--rule-features/--no-rule-features"], default=True, help="Add the rules' findings to TF-IDF."),
        varied("--encoder", "A short name, a hub name or a folder; by default a clinical one."),
        varied("--long-notes", "What an encoder reads of a long note; by default the mentions.", long_notes),
        varied("--vectors", "A file of pretrained word vectors, instead of training them."),
        varied("--pooling", "How word vectors make a note's vector.", click.Choice(["mean", "tfidf", "sentence"])),
        click.Option(["--epochs"], type=POSITIVE, help="Passes over the data, for a neural model."),
        click.Option(["--learning-rate"], type=click.FloatRange(0, 1, min_open=True), help="For those and XGBoost."),
        click.Option(["--batch-size"], type=POSITIVE, help="Notes a step, for a neural model."),
        click.Option(["--max-tokens"], type=click.IntRange(min=8), help="Tokens that a neural model reads at once."),
        click.Option(["--search-trials"], type=POSITIVE, help="Settings to try, for XGBoost or an encoder."),
        click.Option(["--min-class-size"], type=click.IntRange(min=2), help="Drop smaller classes.  [default: 3]"),
        click.Option(["--seed"], type=click.IntRange(0, 2**31 - 1), help="For the split and the model.  [default: 0]"),
    )


def take_origin(given: dict) -> dict:
    """Remove the options that say where the examples are."""
    origin = {option.name: given.pop(option.name, None) for option in (*ORIGIN, LANGUAGE)}
    if origin["data"] and (origin["source"] or origin["labels"]):
        raise click.UsageError("--source and --labels are for the warehouse, and do not go with --data.")
    if not origin["data"] and (origin["label_column"] or origin["text_column"]):
        raise click.UsageError("--label-column and --text-column need --data.")
    return origin


@with_options(*ORIGIN, LANGUAGE, *model_options(repeatable=False))
@click.command()
@click.argument("task")
@click.option("--name", help="The model's name.  [default: the task, numbered if that is taken]")
@click.option("--replace", is_flag=True, help="Overwrite a model of that name.")
@click.option("--model", metavar="PAIR", help="Such as tfidf+svm.  [default: tfidf+xgboost; for score, finetuned]")
@click.option("--department", multiple=True, help="Train on this department only, and test on all. Repeatable.")
@click.option(
    "--until", type=click.DateTime(["%Y-%m-%d"]), help="Train on notes up to this day, and test on later ones too."
)
@click.pass_obj
def train(workspace: Workspace, /, task: str, name: str | None, replace: bool, model: str | None, **given: Any) -> None:
    """Train a model for TASK: af, af_type, score or any label column."""
    from jobs import train as job

    origin, until = job.Origin(**take_origin(given)), given.pop("until")
    scope = job.Scope(given.pop("department"), until and until.date())
    click.echo(job.train(workspace, task, origin, scope, pair=model, name=name, overwrite=replace, choices=given))


@with_options(*ORIGIN)
@click.command()
@click.argument("name")
@click.option("--output", type=PATH, help="Also write the figures to this JSON file.")
@click.pass_obj
def evaluate(workspace: Workspace, /, name: str, output: Path | None, **given: Any) -> None:
    """Show a model's figures beside the rules', on its held-out patients or on others."""
    from jobs import evaluate as job

    click.echo(job.evaluate(workspace, name, job.Origin(**take_origin(given)), output))


@click.command()
@click.argument("name")
@click.argument("file", type=PATH)
@click.option("--output", type=PATH, required=True, help="A .csv, .parquet or .xlsx file.")
@click.option("--text-column", metavar="HEADER", help="The notes' column, if its header is unusual.")
@click.pass_obj
def predict(workspace: Workspace, name: str, file: Path, output: Path, text_column: str | None) -> None:
    """Write a model's label for each note in FILE, with its probability."""
    from jobs import predict as job

    click.echo(job.predict(workspace, name, file, output, text_column))


@click.command()
@click.argument("name", required=False)
@click.option("--force", is_flag=True, help="Even if it is worse than what is in use, or cannot be judged.")
@click.option("--dry-run", is_flag=True, help="Only show what would happen.")
@click.option("--undo", is_flag=True, help="Take NAME, or else the last promoted model, out of use.")
@click.pass_obj
def promote(workspace: Workspace, name: str | None, force: bool, dry_run: bool, undo: bool) -> None:
    """Put a model into the nightly run, if it is no worse than what is in use."""
    from jobs import promote as job

    if undo and not dry_run:
        click.echo(job.undo(workspace, name))
    elif name and not undo:
        for text in job.promote(workspace, name, force, dry_run):
            click.echo(text)
    else:
        raise click.UsageError("Give a model's NAME, or --undo without --dry-run.")


@with_options(*ORIGIN, LANGUAGE, *model_options(repeatable=True))
@click.command()
@click.argument("task")
@click.option("--model", metavar="PAIR", multiple=True, help="Repeatable.  [default: the baselines and TF-IDF's four]")
@click.option("--split", type=click.Choice(["folds", "leave-one-out", "date"]), default="folds", show_default=True)
@click.option("--folds", type=click.IntRange(min=2), default=5, show_default=True)
@click.option("--oversample/--no-oversample", default=True, help="Balance each training fold, or fit as `train` does.")
@click.option("--sample", type=POSITIVE, help="Use only so many random examples, for a first look.")
@click.option("--output", type=PATH, help="A folder for the table and chart.  [default: reports/comparison]")
@click.pass_obj
def compare(workspace: Workspace, /, task: str, model: tuple[str, ...], output: Path | None, **given: Any) -> None:
    """Compare models for TASK on the same folds. Run again to resume."""
    from jobs import compare as job

    origin = job.Origin(**take_origin(given))
    design = job.Design(*(given.pop(name) for name in ("split", "folds", "oversample", "sample")))
    click.echo(job.compare(workspace, task, origin, design, pairs=model, output=output, choices=given))


COMMANDS = [train, evaluate, predict, promote, compare]
