"""Timing a command as a user meets it: a whole process."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import click
import psutil

CLI = Path(__file__).parents[1] / "cli.py"
SECONDS_BETWEEN_LOOKS = 0.02


class Cost(NamedTuple):
    seconds: float
    gigabytes: float
    cpu_seconds: float  # Windows does not tell it.

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.gigabytes:.2f} GB"


def cpu_of_children() -> float:
    return os.times().children_user + os.times().children_system


def time_afqi(home: Path, *arguments: object) -> Cost:
    command = [sys.executable, str(CLI), "--home", str(home), *map(str, arguments)]
    with tempfile.TemporaryFile("w+", encoding="utf-8") as log:
        started, used, peak = time.perf_counter(), cpu_of_children(), 0
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=log)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
            time.sleep(SECONDS_BETWEEN_LOOKS)
        if process.returncode:
            log.seek(0)
            raise click.ClickException(f"{arguments[0]} exited with {process.returncode}:\n{log.read()}")
    return Cost(time.perf_counter() - started, peak / 1e9, cpu_of_children() - used)
