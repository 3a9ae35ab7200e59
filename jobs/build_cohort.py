"""Adding a source, or loading one again. The cohort is committed; publishing is left to `run`."""

from pathlib import Path

from etl.errors import UserError
from etl.settings import DEFAULTS_BY_NAME, PATH_SETTINGS, load_settings, parse_settings, save_settings, with_source
from etl.workspace import Workspace
from jobs.account import account
from jobs.night import Options, night
from jobs.publishing import tidy


def build_cohort(
    workspace: Workspace, name: str, paths: dict[str, Path | None], language: str | None, options: Options
) -> str:
    given = {key: str(path.absolute()) for key, path in paths.items() if path} | (
        {"language": language} if language else {}
    )
    with workspace.locked():
        if name not in load_settings(workspace).sources:
            needed = ["input"] if name in DEFAULTS_BY_NAME else ["input", "language"]
            if missing := [key for key in needed if key not in given]:
                raise UserError(f"{workspace.settings_file}: there is no source {name} yet. Give its --{missing[0]}.")
        text = with_source(
            workspace, name, given, without=PATH_SETTINGS if options.replace and "input" in given else ()
        )
        settings = parse_settings(workspace, text)
        with night(workspace, settings, "build-cohort", options) as (con, readers, run):
            tidy(con, readers)
            save_settings(workspace, text)  # Only now: a mistyped path must not break the next night.
            return account(con, name, run)
