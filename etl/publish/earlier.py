"""Where a workspace has ever published, so that an erasure also reaches the places that it has left."""

import json
from pathlib import Path
from threading import Lock

from etl.files import remove_drafts, replacing
from etl.publish.catalogue import catalogue
from etl.publish.claim import FILE, files_of, read_claim
from etl.publish.owner import Owner
from etl.settings import Publish
from etl.store.warehouse import log_of
from etl.workspace import Workspace

ONE_WRITER = Lock()  # A folder and a schema are published at the same time.


def list_path(workspace: Workspace) -> Path:
    return workspace.home / "published_to.json"


def targets(workspace: Workspace) -> dict[str, list[str]]:
    path = list_path(workspace)
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {"folders": [], "schemas": []}


def remember_target(workspace: Workspace, kind: str, name: str) -> None:
    with ONE_WRITER:
        if name in (known := targets(workspace))[kind]:
            return
        with replacing(list_path(workspace)) as draft:
            draft.write_text(json.dumps(known | {kind: [*known[kind], name]}, indent=1), encoding="utf-8")


def earlier_schemas(workspace: Workspace, settings: Publish) -> list[str]:
    in_use = settings.postgres and settings.postgres_schema
    return [schema for schema in targets(workspace)["schemas"] if schema != in_use]


def clear_earlier_folders(workspace: Workspace, settings: Publish) -> list[str]:
    """Deletes afqi's files there, and no others. Returns what it has to tell."""
    told, default = [], (workspace.home / Publish().folder).resolve()
    for folder in sorted({default, *map(Path, targets(workspace)["folders"])} - {settings.folder}):
        try:
            claim = read_claim(folder)
            if folder.exists() if folder == default else claim and claim.owner.is_now(Owner.of(workspace)):
                files = files_of(folder, claim.tables if claim else list(catalogue()["tables"]))
                remove_drafts(folder)
                for path in (*files, log_of(files[0]), folder / FILE):
                    path.unlink(missing_ok=True)
                told.append(f"Deleted the tables that afqi once published to {folder}.")
            elif folder != default and not folder.exists():
                told.append(f"afqi once published to {folder}, which is gone. If it was moved, delete it there.")
        except OSError as error:
            told.append(f"{folder} still holds the patient, in tables that afqi once published: {error.strerror}.")
    return told
