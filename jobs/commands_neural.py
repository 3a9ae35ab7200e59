"""The command that explains a model's answers."""

from pathlib import Path
from typing import Any

import click

from jobs.commands_models import ORIGIN, PATH, POSITIVE, take_origin, with_options
from jobs.console import Workspace


@with_options(*ORIGIN)
@click.command()
@click.argument("name")
@click.argument("file", type=PATH, required=False)
@click.option(
    "--method",
    type=click.Choice(["exact", "shap", "lime", "gradients"]),
    multiple=True,
    help="Repeatable.  [default: all that apply]",
)
@click.option(
    "--note", metavar="ID", multiple=True, help="Explain this note, or this stay of the warehouse. Repeatable."
)
@click.option("--sample", type=POSITIVE, default=20, show_default=True, help="How many notes to explain otherwise.")
@click.option(
    "--variants",
    type=click.IntRange(100, 20_000),
    default=1000,
    show_default=True,
    help="Copies of each note, with words left out, that SHAP and LIME try.",
)
@click.option("--word-lists", type=PATH, help="A TOML file of valid, perhaps valid and wrong words.")
@click.option(
    "--output", type=PATH, help="An .html file, which will hold note text.  [default: explanations/NAME.html]"
)
@click.pass_obj
def explain(
    workspace: Workspace, /, name: str, file: Path | None, word_lists: Path | None, output: Path | None, **given: Any
) -> None:
    """Highlight the words behind a model's answers: for the notes in FILE, in --data, or in the warehouse."""
    origin = take_origin(given)
    if file and any(origin.values()):
        raise click.UsageError("Give either FILE, for notes without labels, or --data or the warehouse's options.")
    from jobs import explain as job

    request = job.Request(given["method"], given["note"], given["sample"], given["variants"])
    click.echo(job.explain(workspace, name, file or job.Origin(**origin), request, word_lists, output))


COMMANDS = [explain]
