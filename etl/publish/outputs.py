"""A file that a user asks for may replace an earlier output, but never an input or one of afqi's own files."""

from collections.abc import Iterator
from pathlib import Path

from etl.errors import UserError
from etl.publish.table_file import check_format
from etl.settings import load_settings
from etl.workspace import Workspace


def check_table_output(workspace: Workspace, path: Path, *inputs: Path | None) -> None:
    """Lets a long job refuse a bad name before it starts."""
    check_format(path)
    check_output(workspace, path, *inputs)


def check_output(workspace: Workspace, path: Path, *inputs: Path | None) -> None:
    """Also a new file is refused in a folder of inputs, where it would be read as one the next time."""
    home = workspace.home.resolve()
    for taken, what in places_taken(workspace, inputs):
        skips_workspace = lies_in(path, home) and lies_in(home.parent, taken)
        if lies_in(path, taken) and not skips_workspace:
            cause = "this is in the folder of" if taken.is_dir() else "this would overwrite"
            raise UserError(f"{path}: {cause} {what}. Choose another place.")


def places_taken(workspace: Workspace, inputs: tuple[Path | None, ...]) -> Iterator[tuple[Path, str]]:
    settings = load_settings(workspace)
    yield from ((path, "the command's input or its other output") for path in inputs if path)
    for source in settings.sources.values():
        yield from ((path, f"the source {source.name}") for _, path in source if isinstance(path, Path))
    yield settings.publish.folder, "the tables that afqi publishes"
    for own in (workspace.notes, workspace.snapshot, workspace.trained, workspace.rules, workspace.status_file):
        yield own, "afqi's own data"


def lies_in(path: Path, place: Path) -> bool:
    """By any name: through a link, or in other capitals where the disk ignores them."""
    names = {path.parent.resolve() / path.name, path.resolve()}
    if not place.exists():
        return any(name.is_relative_to(place.resolve()) for name in names)
    return any(part.exists() and part.samefile(place) for name in names for part in (name, *name.parents))
