"""status.json: what `status` shows. It needs no lock, so it can be read during a run."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from etl.files import replacing
from etl.workspace import Workspace

NOT_SAVED = {
    "state": "failed",
    "since": None,
    "problem": "The last run could not even save its status. If the disk is full, free some space and run again.",
}


def outdated_file(workspace: Workspace) -> Path:
    return workspace.status_file.with_suffix(".old")


def read_status(workspace: Workspace) -> dict[str, Any]:
    for path, more in ((workspace.status_file, {}), (outdated_file(workspace), NOT_SAVED)):
        with suppress(FileNotFoundError, ValueError):  # The next run writes it anew.
            return json.loads(path.read_text(encoding="utf-8")) | more
    return {}


def update_status(workspace: Workspace, **parts: Any) -> None:
    status = read_status(workspace) | parts
    try:
        with replacing(workspace.status_file) as draft:
            draft.write_text(json.dumps(status, indent=1, default=lambda time: time.isoformat()), encoding="utf-8")
    except PermissionError:  # Windows, while a monitor reads it. That is no reason to fail the night.
        return
    except OSError:
        with suppress(OSError):  # A full disk still allows a new name, and the old status must not pass for tonight's.
            workspace.status_file.replace(outdated_file(workspace))
        raise
    outdated_file(workspace).unlink(missing_ok=True)
