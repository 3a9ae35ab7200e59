"""Failures that a user can cure. Their messages name the place, the cause and the cure, and never quote a note."""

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
