"""What every command shares: its log, and how a failure reaches the user."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from etl.errors import UserError, safe_message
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
        click.echo(safe_message(error), err=True)
        sys.exit(error.exit_code if isinstance(error, UserError) else 1)
