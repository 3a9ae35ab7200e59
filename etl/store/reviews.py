"""Reviewers' decisions. Each holds for the letters that the reviewer saw, which `letters_hash` names."""

import json
from collections.abc import Iterable
from dataclasses import astuple, dataclass

import polars as pl

from etl.store.review_file import opened, read_rows, writing
from etl.workspace import Workspace

DECISIONS = {
    **dict.fromkeys(["source", "stay_id", "patient_id", "field", "value", "letters_hash", "reviewer"], pl.String),
    "decided_at": pl.Datetime,
}
HISTORY = {"id": pl.Int64, **DECISIONS, "undone_by": pl.String, "undone_at": pl.Datetime}
STANDING = "id NOT IN (SELECT decision FROM undone)"


@dataclass(frozen=True)
class Decision:
    source: str
    stay_id: str
    patient_id: str | None
    field: str
    value: str
    letters_hash: str
    reviewer: str


@dataclass(frozen=True)
class Reviews:
    workspace: Workspace

    def decisions(self, stay: tuple[str, str] | None = None) -> pl.DataFrame:
        """Those in force: for each field, the last that nobody undid. Of all stays, or of one (source, stay_id)."""
        wanted = f"{STANDING} AND source = ? AND stay_id = ?" if stay else STANDING
        last = f"SELECT max(id) FROM decisions WHERE {wanted} GROUP BY source, stay_id, field"
        query = f"SELECT {', '.join(DECISIONS)} FROM decisions WHERE id IN ({last}) ORDER BY id"
        return read_rows(self.workspace, DECISIONS, query, *stay or ())

    def history(self, source: str, stay_id: str) -> pl.DataFrame:
        """All that was ever decided about a stay, oldest first."""
        query = (
            f"SELECT {', '.join(HISTORY)} FROM decisions LEFT JOIN undone ON decision = id "
            "WHERE source = ? AND stay_id = ? ORDER BY id"
        )
        return read_rows(self.workspace, HISTORY, query, source, stay_id)

    def decide(self, decision: Decision) -> int:
        """Returns its id. The same decision twice in a row, as a double click sends it, is kept once."""
        columns = ", ".join(vars(decision))
        with writing(self.workspace) as con:
            last = con.execute(
                f"SELECT id, {columns} FROM decisions WHERE source = ? AND stay_id = ? AND field = ? AND {STANDING} "
                "ORDER BY id DESC",
                [decision.source, decision.stay_id, decision.field],
            ).fetchone()
            if last and last[1:] == astuple(decision):
                return int(last[0])
            insert = f"INSERT INTO decisions ({columns}, decided_at) VALUES (?, ?, ?, ?, ?, ?, ?, datetime())"
            return con.execute(insert, astuple(decision)).lastrowid or 0

    def undo(self, decision_id: int, reviewer: str) -> None:
        """The decision before it, if there is one, is in force again."""
        with writing(self.workspace) as con:
            con.execute(
                "INSERT OR IGNORE INTO undone SELECT id, ?, datetime() FROM decisions WHERE id = ?",
                [reviewer, decision_id],
            )

    def audit_patients(self) -> pl.DataFrame:
        """Drawn for an audit, answered or not. No model may train on them."""
        schema = {"source": pl.String, "patient_id": pl.String}
        return read_rows(self.workspace, schema, "SELECT DISTINCT source, patient_id FROM audit_items ORDER BY 1, 2")

    def version(self) -> str:
        """Changes whenever a decision, a draw or an audit answer is recorded or erased."""
        return "".join(read_rows(self.workspace, {"revision": pl.String}, "SELECT revision FROM revision")["revision"])

    def forget(self, source: str, patient_id: str, stay_ids: Iterable[str]) -> int:
        """Erase all that names the patient or one of these stays. Returns the number of rows."""
        if not self.workspace.reviews.exists():
            return 0
        theirs = "source = ? AND (patient_id = ? OR stay_id IN (SELECT value FROM json_each(?)))"
        parameters = [source, patient_id, json.dumps(list(stay_ids))]
        with writing(self.workspace) as con:
            con.execute("PRAGMA secure_delete = ON")
            for table, condition in {
                "undone": f"decision IN (SELECT id FROM decisions WHERE {theirs})",
                "audit_answers": f"item IN (SELECT item FROM audit_items WHERE {theirs})",
                **dict.fromkeys(["decisions", "audit_items", "audit_frame"], theirs),
            }.items():
                con.execute(f"DELETE FROM {table} WHERE {condition}", parameters)
            erased = con.total_changes
        with opened(self.workspace.reviews) as con:
            con.execute("VACUUM")  # Pages that were split long ago can still hold copies of a row.
        return erased
