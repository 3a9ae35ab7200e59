"""Making a workspace with a commented afqi.toml."""

from etl.settings import save_settings, settings_text
from etl.workspace import Workspace


def init(workspace: Workspace) -> str:
    workspace.create()
    if workspace.settings_file.exists():
        return f"{workspace.settings_file} is there already, and was left as it is."
    save_settings(workspace, settings_text(workspace))
    return f"Wrote {workspace.settings_file}. Add a source with `afqi build-cohort`."
