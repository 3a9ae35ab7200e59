"""status.json: what `status` shows. It needs no lock, so it can be read during a run."""

import json
from typing import Any

from etl.files import replacing
from etl.workspace import Workspace


def read_status(workspace: Workspace) -> dict[str, Any]:
    try:
        return json.loads(workspace.status_file.read_text(encoding="utf-8"))
    except (FileNotFoundError, ValueError):  # The next run writes it anew.
        return {}


def update_status(workspace: Workspace, **parts: Any) -> None:
    status = read_status(workspace) | parts
    try:
        with replacing(workspace.status_file) as draft:
            draft.write_text(json.dumps(status, indent=1, default=lambda time: time.isoformat()), encoding="utf-8")
    except PermissionError:  # Windows, while a monitor reads it. That is no reason to fail the night.
        return
