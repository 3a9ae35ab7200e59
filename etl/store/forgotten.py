"""Patients who asked to be erased, remembered only by a hash so that later loads can leave them out."""

import hashlib
from pathlib import Path

import polars as pl

from etl.files import replacing
from etl.store.letters import letter_index, sweep
from etl.store.warehouse import Connection, registered
from etl.workspace import Workspace

LOADED = ("loaded.admissions", "loaded.patients", "loaded.services")
CODED = ("core.diagnoses", "core.procedures", "core.medications", "core.labs")


def register_path(workspace: Workspace) -> Path:
    """Beside the warehouse, not in it, so that a rebuilt warehouse still forgets."""
    return workspace.home / "forgotten.txt"


def forgotten_hashes(workspace: Workspace) -> list[str]:
    path = register_path(workspace)
    return path.read_text(encoding="utf-8").split() if path.exists() else []


def add_forgotten(workspace: Workspace, source: str, patient_id: str) -> None:
    hashes = {*forgotten_hashes(workspace), hashlib.sha256(f"{source}/{patient_id}".encode()).hexdigest()}
    with replacing(register_path(workspace)) as draft:
        draft.write_text("".join(f"{line}\n" for line in sorted(hashes)), encoding="utf-8")


def erase_forgotten(con: Connection, workspace: Workspace, source: str) -> None:
    """Delete their rows, and the texts that this load has just stored for them."""
    hashes = forgotten_hashes(workspace)
    if not hashes:
        return
    patient = dict.fromkeys((*LOADED, *CODED), "patient_id") | {
        "loaded.letters": "coalesce(patient_id, stay_id, note_id)"
    }
    with registered(con, "forgotten", pl.DataFrame({"hash": hashes})):
        theirs = {
            table: f"source = $source AND {column} IN (SELECT id FROM (SELECT DISTINCT {column} AS id FROM {table} "
            "WHERE source = $source) WHERE sha256($source || '/' || id) IN (FROM forgotten))"
            for table, column in patient.items()
        }
        # An addendum may name only the stay.
        theirs["loaded.letters"] += (
            " OR source = $source AND patient_id IS NULL "
            f"AND stay_id IN (SELECT stay_id FROM loaded.letters WHERE {theirs['loaded.letters']})"
        )
        texts = con.sql(
            f"SELECT text_hash FROM loaded.letters WHERE {theirs['loaded.letters']}", params={"source": source}
        ).pl()
        for table, condition in theirs.items():
            con.execute(f"DELETE FROM {table} WHERE {condition}", {"source": source})
    if texts.height:
        index = letter_index(workspace)
        # core.notes is still last night's, and this transaction may yet be rolled back to it.
        in_use = con.sql("SELECT text_hash FROM loaded.letters UNION SELECT text_hash FROM core.notes").pl()
        unwanted = texts.join(in_use, on="text_hash", how="anti")
        sweep(workspace, index, index.join(unwanted, on="text_hash", how="anti"), dead_share=0)
