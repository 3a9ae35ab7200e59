"""What every command shares: its log, and how a failure reaches the user."""

import atexit
import gc
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from etl import VERSION
from etl.errors import UserError, safe_message
from etl.files import private_by_default
from etl.progress import log
from etl.workspace import Workspace
from expectations.validator_process import start_validator

__all__ = ["VERSION", "Workspace", "private_by_default", "reporting_failures", "start_validator", "tune_process"]

CLICK_FLOW = (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError)


def tune_process() -> None:
    """Call it before the heavy imports."""
    # Polars hands large blocks straight back to the system, and each batch would pay to fault them in again.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "oversize_threshold:0,dirty_decay_ms:5000")
    os.environ.setdefault("POLARS_THP", "1")  # Large pages, where Linux has them, need fewer faults still.
    gc.set_threshold(100_000)  # Imports make many objects and no garbage.
    atexit.register(gc.freeze)  # Nor need Python search them all for it on the way out.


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
