"""The commands that hand results to people and to other programs."""

from datetime import datetime
from pathlib import Path

import click

from jobs.console import Workspace

OUTPUT = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.option("--language", type=click.Choice(["en", "nl"], case_sensitive=False), help="[default: as in afqi.toml]")
@click.option("--output", type=OUTPUT, help="An .html file.  [default: in the workspace's reports/]")
@click.pass_obj
def report(workspace: Workspace, language: str | None, output: Path | None) -> None:
    """Write the quality report: one HTML file, with small counts hidden. Each run does so too."""
    from jobs.report.job import report_on_request

    click.echo(report_on_request(workspace, language, output))


@click.command()
@click.argument("what", type=click.Choice(["indicators", "coding-audit", "note-nlp"], case_sensitive=False))
@click.option("--output", type=OUTPUT, required=True, help="An .xlsx, .csv or .parquet file.")
@click.option("--source", help="Only this source.  [default: all]")
@click.pass_obj
def export(workspace: Workspace, what: str, output: Path, source: str | None) -> None:
    """Write the indicators, the coding audit, or the mentions as OMOP NOTE_NLP.

    Small counts are not hidden. The coding audit lists patients, and NOTE_NLP holds text from their letters.
    """
    from jobs.export import export

    click.echo(export(workspace, what, output, source))


@click.command()
@click.argument("scheduler", type=click.Choice(["systemd", "cron", "windows"], case_sensitive=False), required=False)
@click.option("--at", type=click.DateTime(["%H:%M"]), metavar="HH:MM", default="04:30", show_default=True)
@click.pass_obj
def schedule(workspace: Workspace, scheduler: str | None, at: datetime) -> None:
    """Print a systemd timer, cron line or Windows task that runs this workspace every night."""
    from jobs.schedule import schedule_text

    click.echo(schedule_text(workspace, scheduler, at.time()))


COMMANDS = [report, export, schedule]
