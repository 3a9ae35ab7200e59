import os
from pathlib import Path

import click

from jobs.console import Workspace

NEW_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--language", required=True, type=click.Choice(["en", "nl", "es"], case_sensitive=False))
@click.option("--output", required=True, type=NEW_FILE, help="One row a note: .csv, .parquet or .xlsx.")
@click.option("--mentions", type=NEW_FILE, help="Also write one row a mention, with its offsets and context.")
@click.pass_obj
def annotate(workspace: Workspace, file: Path, language: str, output: Path, mentions: Path | None) -> None:
    """Read the notes in FILE: a table with note_id and text, or a folder. Needs no workspace."""
    # Polars hands large blocks straight back to the system, and each batch would pay to fault them in again.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "oversize_threshold:0,dirty_decay_ms:5000")
    from jobs.annotate import annotate

    annotate(workspace, file, language, output, mentions)


COMMANDS = [annotate]
