"""Patients who asked to be erased, remembered only by hashes so that later loads can leave them out."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from etl.files import replacing
from etl.store.letters import letter_index, sweep
from etl.store.warehouse import Connection, registered
from etl.workspace import Workspace

OF_A_STAY = ("patient_id", "stay_id")
KEYS = {
    "loaded.letters": (*OF_A_STAY, "note_id"),
    "loaded.patients": ("patient_id",),
    **dict.fromkeys(("loaded.admissions", "loaded.services", "core.diagnoses", "core.procedures"), OF_A_STAY),
    **dict.fromkeys(("core.medications", "core.labs"), OF_A_STAY),
}


def register_path(workspace: Workspace) -> Path:
    """Beside the warehouse, not in it, so that a rebuilt warehouse still forgets."""
    return workspace.home / "forgotten.txt"


def forgotten_hashes(workspace: Workspace) -> set[str]:
    path = register_path(workspace)
    return set(path.read_text(encoding="utf-8").split()) if path.exists() else set()


def hashed(source: str, key: str, value: str) -> str:
    return hashlib.sha256(f"{source}/{key}/{value}".encode()).hexdigest()


def add_forgotten(workspace: Workspace, source: str, ids: Mapping[str, Sequence[str]]) -> None:
    """Stays and letters are remembered too, as a later row may name only one of those."""
    new = {hashed(source, key, value) for key, values in ids.items() for value in values}
    with replacing(register_path(workspace)) as draft:
        draft.write_text("".join(f"{line}\n" for line in sorted(forgotten_hashes(workspace) | new)), encoding="utf-8")


def is_forgotten(table: str, key: str) -> str:
    ids = f"SELECT DISTINCT {key} AS id FROM {table} WHERE source = $source"
    return f"{key} IN (SELECT id FROM ({ids}) WHERE sha256($source || '/{key}/' || id) IN (FROM forgotten))"


def erase_forgotten(con: Connection, workspace: Workspace, source: str) -> None:
    """Delete their rows, and the texts that this load has just stored for them."""
    hashes = forgotten_hashes(workspace)
    if not hashes:
        return
    theirs = {table: " OR ".join(is_forgotten(table, key) for key in keys) for table, keys in KEYS.items()}
    letters = "loaded.letters"
    their_stays = f"SELECT stay_id FROM {letters} WHERE source = $source AND {is_forgotten(letters, 'patient_id')}"
    theirs[letters] += f" OR stay_id IN ({their_stays})"
    with registered(con, "forgotten", pl.DataFrame({"hash": list(hashes)})):
        query = f"SELECT text_hash FROM {letters} WHERE source = $source AND ({theirs[letters]})"
        texts = con.sql(query, params={"source": source}).pl()
        for table, condition in theirs.items():
            con.execute(f"DELETE FROM {table} WHERE source = $source AND ({condition})", {"source": source})
    if texts.height:
        index = letter_index(workspace)
        # core.notes is still last night's, and this transaction may yet be rolled back to it.
        in_use = con.sql("SELECT text_hash FROM loaded.letters UNION SELECT text_hash FROM core.notes").pl()
        unwanted = texts.join(in_use, on="text_hash", how="anti")
        sweep(workspace, index, index.join(unwanted, on="text_hash", how="anti"), dead_share=0)
