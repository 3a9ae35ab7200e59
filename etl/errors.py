"""Failures that a user can cure. Their messages name the place, the cause and the cure, and never quote a note."""

import traceback
from importlib.util import find_spec


class UserError(Exception):
    exit_code = 1


class NeedsAttention(UserError):
    """The results are kept, but somebody should look."""

    exit_code = 3


class WorkspaceBusy(UserError):
    exit_code = 75


def require_extra(extra: str, *modules: str) -> None:
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise UserError(
            f"This needs {', '.join(missing)}, from the `{extra}` extra.\n"
            f'Install it from afqi\'s folder: pip install -c constraints.txt ".[{extra}]"'
        )


def safe_message(error: BaseException) -> str:
    """Words that are safe for a log: a library's own message may quote a note."""
    if isinstance(error, UserError):
        return str(error)
    if "No space left on device" in str(error) or "not enough space on the disk" in str(error):
        return "The disk is full. Free some space and run again; nothing is lost."
    if type(error).__name__ in ("OutOfMemoryException", "MemoryError"):
        return "afqi ran out of memory. Under [compute] in afqi.toml, raise memory, and memory_limit if it is set."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'A file'}: {error.strerror}. Check the path and its permissions."
    frames = traceback.extract_tb(error.__traceback__)
    places = "\n".join(f"  {frame.filename}:{frame.lineno} in {frame.name}" for frame in frames[-8:])
    return (
        f"afqi failed with {type(error).__name__}. Its message is withheld, as it may quote a letter.\n"
        f"Please report this, with these places:\n{places}"
    )
