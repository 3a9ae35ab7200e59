"""Adding a source, or loading one again. The cohort is committed; publishing is left to `run`."""

from pathlib import Path

from etl.errors import UserError
from etl.settings import load_settings, parse_settings, save_settings, with_source
from etl.workspace import Workspace
from jobs.night import Options, night
from jobs.summary import cohort_table


def build_cohort(
    workspace: Workspace, name: str, paths: dict[str, Path | None], language: str | None, accept_volume: bool
) -> str:
    given = {key: str(path.absolute()) for key, path in paths.items() if path} | (
        {"language": language} if language else {}
    )
    with workspace.locked():
        if name not in load_settings(workspace).sources:
            needed = ["input"] if name in ("mimic", "jessa") else ["input", "language"]
            if missing := [key for key in needed if key not in given]:
                raise UserError(f"{workspace.settings_file}: there is no source {name} yet. Give its --{missing[0]}.")
        text = with_source(workspace, name, given)
        options = Options(accept_volume=accept_volume, load=(name,))
        with night(workspace, parse_settings(workspace, text), "build-cohort", options) as (con, _, _):
            save_settings(workspace, text)  # Only now: a mistyped path must not break the next night.
            return cohort_table(con, name)
