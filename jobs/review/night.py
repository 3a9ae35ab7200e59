"""The last night's results, held in memory, so that a page is quick and no file stays open."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from threading import Lock
from typing import Any

import polars as pl

from etl.errors import UserError
from etl.store.snapshot import Snapshot
from etl.validation.questions import DECIDED
from jobs.review.queues import STAY, queue_entries

COLUMNS = [
    *("source", "stay_id", "patient_id", "discharge_date", "period_window", "department", "age", "sex", "record_age"),
    *("record_sex", "has_note", "letters_hash", "af", "af_coded", "coded_types", "af_rules", "af_model"),
    *("af_probability", "rules_type", "model_type", "model_score", "run_id"),
    *(f"{field}_unreviewed" for field in DECIDED),
]
Stay = dict[str, Any]


class NightInProgress(UserError):
    def __init__(self) -> None:
        super().__init__("A run is replacing last night's results. Try again in a moment, or else run `afqi run`.")


@dataclass(frozen=True)
class Night:
    written_at: datetime
    stays: pl.DataFrame  # Newest first, numbered by `row`.
    notes: pl.DataFrame
    evidence: pl.DataFrame
    entries: pl.DataFrame
    validation: pl.DataFrame
    corrected: pl.DataFrame

    @classmethod
    def read(cls, snapshot: Snapshot, written_at: datetime) -> "Night":
        tables = ("stay_notes", "score_evidence", "validation", "qi_corrected")
        stays = (
            snapshot.unreviewed(*DECIDED)
            .select(COLUMNS)
            .join(snapshot.scan("scores").select(*STAY, "computed_score"), on=STAY, how="left")
            .sort("discharge_date", *STAY, descending=[True, False, False], nulls_last=True)
            .with_row_index("row")
            .collect()
        )
        notes, evidence, validation, corrected = pl.collect_all(snapshot.scan(table) for table in tables)
        entries = queue_entries(snapshot, stays)
        if pl.concat([table["run_id"] for table in (stays, notes, evidence, entries, corrected)]).n_unique() > 1:
            raise NightInProgress
        return cls(written_at, stays, notes, evidence, entries, validation, corrected)

    @cached_property
    def sources_with_letters(self) -> list[str]:
        return self.notes["source"].unique().sort().to_list()

    def stay(self, source: str, stay_id: str) -> Stay | None:
        return next(self.stays.filter(stay_id=stay_id, source=source).iter_rows(named=True), None)

    def notes_of(self, stay: Stay) -> pl.DataFrame:
        return self.notes.filter(stay_id=stay["stay_id"], source=stay["source"]).sort("position")

    def find(self, text: str) -> pl.DataFrame:
        """The stays with this stay, patient or letter id."""

        def matches(column: str) -> pl.Expr:
            return pl.col(column).str.to_lowercase() == text.strip().lower()

        by_letter = self.stays.join(self.notes.filter(matches("note_id")), on=STAY, how="semi")
        return pl.concat([self.stays.filter(matches("stay_id") | matches("patient_id")), by_letter]).unique("row")


class Nights:
    """Reads the snapshot again when a run has finished writing it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.lock = snapshot, Lock()
        self.night: Night | None = None

    def latest(self) -> Night:
        with self.lock:
            self.snapshot.scan("stay_summary")  # Says so if there has been no run.
            written_last = self.snapshot.workspace.snapshot / "rule_versions.json"
            written_at = datetime.fromtimestamp(written_last.stat().st_mtime, UTC)
            if self.night is None or self.night.written_at != written_at:
                try:
                    self.night = Night.read(self.snapshot, written_at)
                except (FileNotFoundError, pl.exceptions.PolarsError):
                    raise UserError(
                        f"{written_last.parent}: this folder is damaged, or an older afqi wrote it. Delete it, and "
                        "run `afqi run`."
                    ) from None
            return self.night
