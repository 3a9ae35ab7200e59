"""Reviewers' decisions. Each holds for the letters that the reviewer saw, which `letters_hash` names."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields

import polars as pl

from etl.store.review_file import NAMING_STAYS, AnsweredMeanwhile, opened, read_rows, writing
from etl.workspace import Workspace

IDS = dict.fromkeys(["source", "stay_id", "patient_id"], pl.String)
DECISIONS = {
    **IDS,
    **dict.fromkeys(["field", "value", "letters_hash", "reviewer", "machine"], pl.String),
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
    machine: str | None = None


@dataclass(frozen=True)
class Reviews:
    workspace: Workspace

    def decisions(self, stay: tuple[str, str] | None = None) -> pl.DataFrame:
        """Those in force: for each field, the last that nobody undid. Of all stays, or of one (source, stay_id)."""
        wanted = f"{STANDING} AND source = ? AND stay_id = ?" if stay else STANDING
        last = f"SELECT max(id) FROM decisions WHERE {wanted} GROUP BY source, stay_id, field"
        query = f"SELECT {', '.join(DECISIONS)} FROM decisions WHERE id IN ({last}) ORDER BY id"
        return read_rows(self.workspace, DECISIONS, query, *stay or ())

    def made_by(self, reviewer: str) -> pl.DataFrame:
        """For each stay and field, this reviewer's last decision that nobody undid."""
        last = f"SELECT max(id) FROM decisions WHERE reviewer = ? AND {STANDING} GROUP BY source, stay_id, field"
        query = f"SELECT id, {', '.join(DECISIONS)} FROM decisions WHERE id IN ({last})"
        return read_rows(self.workspace, {"id": pl.Int64, **DECISIONS}, query, reviewer)

    def history(self, source: str, stay_id: str) -> pl.DataFrame:
        """All that was ever decided about a stay, oldest first."""
        query = (
            f"SELECT {', '.join(HISTORY)} FROM decisions LEFT JOIN undone ON decision = id "
            "WHERE source = ? AND stay_id = ? ORDER BY id"
        )
        return read_rows(self.workspace, HISTORY, query, source, stay_id)

    def decide(self, decision: Decision, seen: int | None = None, passages: Iterable[str] = ()) -> int:
        """Returns its id. `seen` is the decision that the reviewer saw in force, or 0: no other may be overruled.

        The same decision twice in a row, as a double click sends it, is kept once.
        """
        columns = ", ".join(vars(decision))
        with writing(self.workspace) as con:
            last_id, last = in_force(con, decision.source, decision.stay_id, decision.field)
            if last == decision:
                return last_id
            if seen not in (None, last_id) and last and last.value != decision.value:
                raise AnsweredMeanwhile
            if hashes := " ".join(passages):
                row = [decision.source, decision.stay_id, decision.patient_id, decision.letters_hash, hashes]
                con.execute("INSERT OR IGNORE INTO passages_seen VALUES (?, ?, ?, ?, ?)", row)
            insert = f"INSERT INTO decisions ({columns}, decided_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, datetime())"
            return con.execute(insert, astuple(decision)).lastrowid or 0

    def undo(self, decision_id: int, reviewer: str) -> None:
        """The decision before it, if there is one, is in force again. Only the one in force can be undone."""
        with writing(self.workspace) as con:
            about = con.execute("SELECT source, stay_id, field FROM decisions WHERE id = ?", [decision_id]).fetchone()
            if not about or in_force(con, *about)[0] != decision_id:
                raise AnsweredMeanwhile
            con.execute("INSERT INTO undone VALUES (?, ?, datetime())", [decision_id, reviewer])

    def passages_seen(self, source: str, stay_id: str, letters_hash: str) -> list[str]:
        """Empty for a decision of format 1."""
        query = "SELECT hashes FROM passages_seen WHERE source = ? AND stay_id = ? AND letters_hash = ?"
        found = read_rows(self.workspace, {"hashes": pl.String}, query, source, stay_id, letters_hash)
        return "".join(found["hashes"]).split()

    def ids(self) -> pl.DataFrame:
        """Every stay that the file names."""
        query = " UNION ".join(f"SELECT {', '.join(IDS)} FROM {table}" for table in NAMING_STAYS)
        return read_rows(self.workspace, IDS, query)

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
                **dict.fromkeys(NAMING_STAYS, theirs),
            }.items():
                con.execute(f"DELETE FROM {table} WHERE {condition}", parameters)
            erased = con.total_changes
        with opened(self.workspace.reviews) as con:
            con.execute("VACUUM")  # Pages that were split long ago can still hold copies of a row.
        return erased


def in_force(con: sqlite3.Connection, source: str, stay_id: str, field: str) -> tuple[int, Decision | None]:
    last = con.execute(
        f"SELECT id, {', '.join(each.name for each in fields(Decision))} FROM decisions "
        f"WHERE source = ? AND stay_id = ? AND field = ? AND {STANDING} ORDER BY id DESC",
        [source, stay_id, field],
    ).fetchone()
    return (last[0], Decision(*last[1:])) if last else (0, None)
