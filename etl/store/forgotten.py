"""forgotten.txt: keyed hashes of the ids of erased patients, by which later loads leave them out.

It lies beside the warehouse, so that a rebuilt or restored warehouse still forgets.
"""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from etl.errors import UserError
from etl.files import replacing
from etl.keys import key_name, keyed_hash, workspace_key
from etl.workspace import Workspace

HEADER = "format-2-key-"  # Format 1 had no header, and no key.
ANY_SOURCE = ""  # A text is stored once, whichever source it came from.


@dataclass(frozen=True)
class Forgotten:
    key: str
    hashes: frozenset[str]

    def hashed(self, source: str, kind: str, value: str) -> str:
        """The inner hash is that of format 1, so its lines can be keyed without knowing their ids."""
        return keyed_hash(self.key, hashlib.sha256(f"{source}/{kind}/{value}".encode()).hexdigest())

    def holds(self, source: str, kind: str, value: str) -> bool:
        return bool(self.hashes) and self.hashed(source, kind, value) in self.hashes

    @property
    def text(self) -> str:
        lines = [HEADER + key_name(self.key), *sorted(self.hashes)] if self.hashes else []
        return "".join(f"{line}\n" for line in lines)


def register_path(workspace: Workspace) -> Path:
    return workspace.home / "forgotten.txt"


def read_forgotten(workspace: Workspace, copy: str = "") -> Forgotten:
    """For a job that holds the workspace's lock. What a `copy` holds is put back, if the file has lost it."""
    path = register_path(workspace)
    text = path.read_text(encoding="utf-8-sig", errors="replace") if path.exists() else ""
    forgotten = Forgotten(workspace_key(workspace), hashes_in(workspace, text) | hashes_in(workspace, copy))
    if forgotten.text != text:
        write_forgotten(workspace, forgotten)
    return forgotten


def hashes_in(workspace: Workspace, text: str) -> frozenset[str]:
    key, lines = workspace_key(workspace), text.split()
    if not lines or not lines[0].startswith(HEADER):
        return frozenset(keyed_hash(key, line) for line in lines)
    if lines[0] != HEADER + key_name(key):
        raise UserError(
            f"{workspace.key_file}: this is not the key with which patients were erased, so they could come back. "
            "Restore it from a backup of this workspace."
        )
    return frozenset(lines[1:])


def write_forgotten(workspace: Workspace, forgotten: Forgotten) -> None:
    with replacing(register_path(workspace)) as draft:
        draft.write_text(forgotten.text, encoding="utf-8")


def add_forgotten(workspace: Workspace, source: str, ids: Mapping[str, Iterable[str]]) -> Forgotten:
    before = read_forgotten(workspace)
    new = {before.hashed(source, kind, value) for kind, values in ids.items() for value in values}
    after = Forgotten(before.key, before.hashes | new)
    if after != before:
        write_forgotten(workspace, after)
    return after
