"""Which patients and texts a model was trained on. They are kept as hashes, so that no id is stored.

Patients' hashes are keyed with the workspace's key, as ids are easily guessed. Whole texts are not.
"""

import hashlib
import string
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from etl.errors import UserError
from etl.keys import key_name, keyed_hash, workspace_key
from etl.progress import log
from etl.workspace import Workspace
from models.store import read_json, replace_json, trained_names, verify, write_json

SEEN = "seen.json"
ANY_SOURCE = ""  # The source of examples from a file, whose patients may be those of any source.
WHITESPACE = string.whitespace.encode()


def hashed(values: pl.Series) -> pl.Series:
    """Texts that differ only in spacing count as the same."""

    def one(value: str) -> int:
        return int.from_bytes(hashlib.sha256(value.encode().translate(None, WHITESPACE)).digest()[:8], signed=True)

    return pl.Series([None if value is None else one(value) for value in values], dtype=pl.Int64)


def keyed(key: str, hashes: Iterable[int | None]) -> list[int | None]:
    return [None if each is None else int(keyed_hash(key, str(each))[:15], 16) for each in hashes]


def with_key(workspace: Workspace, seen: dict[str, Any]) -> dict[str, Any]:
    """Format 1 had no key."""
    if "key" in seen:
        return seen
    key = workspace_key(workspace)
    patients = {source: sorted(filter(None, keyed(key, hashes))) for source, hashes in seen["patients"].items()}
    return {"key": key_name(key)} | seen | {"patients": patients}


def save_seen(workspace: Workspace, examples: pl.DataFrame, folder: Path) -> None:
    patients = {
        source: hashed(rows["patient_id"].drop_nulls().unique())
        for (source,), rows in examples.select("source", "patient_id")
        .sort("source")
        .group_by("source", maintain_order=True)
    }
    seen = {"patients": patients, "texts": examples["text_key"].unique().sort().to_list()}
    write_json(folder / SEEN, with_key(workspace, seen))


def key_older_models(workspace: Workspace) -> None:
    for folder in (workspace.trained / name for name in trained_names(workspace)):
        with suppress(UserError, FileNotFoundError, PermissionError):  # A damaged model is reported where it is used.
            if b'"key"' not in (folder / SEEN).read_bytes():
                verify(folder, quickly=True)
                replace_json(folder, SEEN, with_key(workspace, read_json(folder / SEEN)))


def saw_patient(folder: Path, patients: pl.DataFrame, if_unknown: bool = False) -> pl.Series:
    """For rows of `source` and `patient_id`. It is unknown for a model that came without its workspace's key."""
    workspace = Workspace(folder.parents[1])
    key, seen = workspace_key(workspace), with_key(workspace, read_json(folder / SEEN))
    if seen["key"] != key_name(key):
        log.warning("%s is from another workspace: its patients are known only by the letters it saw", folder.name)
        return pl.repeat(if_unknown, len(patients), eager=True)
    hashes = pl.Series(keyed(key, hashed(patients["patient_id"])), dtype=pl.Int64)
    saw = pl.repeat(False, len(patients), eager=True)
    for source, known in seen["patients"].items():
        same_source = patients["source"].is_in([source, ANY_SOURCE]) | (source == ANY_SOURCE)
        saw |= same_source & hashes.is_in(known).fill_null(False)
    return saw


def unseen(examples: pl.DataFrame, folder: Path) -> pl.DataFrame:
    """The groups in which a model has seen neither a patient nor a text."""
    seen = saw_patient(folder, examples) | examples["text_key"].is_in(read_json(folder / SEEN)["texts"])
    return examples.filter(~pl.col("group").is_in(examples["group"].filter(seen).to_list()))
