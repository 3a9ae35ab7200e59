"""What every command shares: its log, and how a failure reaches the user."""

import logging
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

import click

from etl.errors import UserError
from etl.progress import log
from etl.workspace import Workspace

__all__ = ["Workspace", "reporting_failures"]

CLICK_FLOW = (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError)


@contextmanager
def reporting_failures() -> Iterator[None]:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)
    try:
        yield
    except (*CLICK_FLOW, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in Polars is not an Exception.
        click.echo(describe(error), err=True)
        sys.exit(error.exit_code if isinstance(error, UserError) else 1)


def describe(error: BaseException) -> str:
    """Words that are safe for a log: a library's own message may quote a note."""
    if isinstance(error, UserError):
        return str(error)
    if "No space left on device" in str(error) or "not enough space on the disk" in str(error):
        return "The disk is full. Free some space and run again; the last results are untouched."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'A file'}: {error.strerror}. Check the path and its permissions."
    frames = traceback.extract_tb(error.__traceback__)
    places = "\n".join(f"  {frame.filename}:{frame.lineno} in {frame.name}" for frame in frames[-8:])
    return (
        f"afqi failed with {type(error).__name__}. Its message is withheld, as it may quote a letter.\n"
        f"Please report this, with these places:\n{places}"
    )
