"""Great Expectations takes seconds to import. In a thread it would hold Python's lock, so it gets a process."""

import atexit
import pickle
import sys
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

from etl.errors import UserError

PROGRAM = Path(__file__).with_name("validator.py")

running: list[Popen[bytes]] = []


def start_validator() -> None:
    """Returns at once. A program that has imported Great Expectations itself needs no other."""
    if not running and "great_expectations" not in sys.modules:
        running.append(Popen([sys.executable, "-P", PROGRAM], stdin=PIPE, stdout=PIPE, stderr=DEVNULL))


@atexit.register
def stop_validator() -> None:
    while running:
        with suppress(OSError), running.pop() as process:
            process.kill()


def ask_validator(*request: Any) -> dict[str, Any]:
    """Takes the arguments of `validator.validate`."""
    start_validator()
    if not running:
        from expectations.validator import validate

        return validate(*request)
    [process] = running
    assert process.stdin and process.stdout
    try:
        pickle.dump(request, process.stdin)
        process.stdin.flush()
        return pickle.load(process.stdout)
    except BaseException as error:
        stop_validator()  # Or the next request would get this one's answer.
        if not isinstance(error, OSError | EOFError):
            raise
        raise UserError(
            "Great Expectations stopped, so the data could not be checked, and nothing was changed. Run again. If it "
            'stops again, `python -c "import great_expectations"` shows whether it is installed well.'
        ) from None
