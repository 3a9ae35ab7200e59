"""The command that screens patients for a study."""

from datetime import datetime
from pathlib import Path

import click

from jobs.console import Workspace

PATH = click.Path(path_type=Path)


@click.command()
@click.argument("criteria")
@click.option("--input", "folder", type=PATH, help="A folder of n2c2 XML files, instead of the warehouse.")
@click.option("--output", type=PATH, help="A .csv, .parquet or .xlsx file; with --input, also a folder for n2c2 XML.")
@click.option("--source", metavar="NAME", help="Only this source of the warehouse.")
@click.option("--as-of", type=click.DateTime(["%Y-%m-%d"]), help="Count back from this day; ignore later records.")
@click.option("--language", type=click.Choice(["en", "nl", "es"]), help="Of --input.  [default: the criteria's, or en]")
@click.option("--baseline", multiple=True, metavar="PAIR", help="Also score a model such as tfidf+svm. Repeatable.")
@click.pass_obj
def screen(
    workspace: Workspace,
    criteria: str,
    folder: Path | None,
    output: Path | None,
    source: str | None,
    as_of: datetime | None,
    language: str | None,
    baseline: tuple[str, ...],
) -> None:
    """Find which patients meet a study's criteria.

    CRITERIA is a TOML file, or a shipped one: n2c2 or af_trial. Results go to mart.eligibility, and are published.
    """
    from jobs.screen import screen_files, screen_warehouse

    if folder and source:
        raise click.UsageError("--source is for the warehouse, and cannot go with --input.")
    if not folder and (language or baseline):
        raise click.UsageError("--language and --baseline need --input.")
    day = as_of.date() if as_of else None
    if folder:
        texts = screen_files(workspace, criteria, folder, language, day, output, baseline)
    else:
        texts = screen_warehouse(workspace, criteria, source, day, output)
    for text in texts:
        click.echo(text)


COMMANDS = [screen]
