"""The last night's results, held in memory, so that a page is quick and no file stays open."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from threading import Lock
from typing import Any

import polars as pl

from etl.errors import UserError
from etl.mart.letters import SKIMMED
from etl.store.snapshot import STAY, Snapshot
from etl.validation.questions import FINDINGS
from jobs.review.queues import queue_entries

COLUMNS = [
    *("source", "stay_id", "patient_id", "department", "age", "sex", "record_age", "record_sex", "has_note"),
    *("letters_hash", "icd_version", "run_id"),
]
READ_WHOLE = ("documents", "validation", "qi_corrected", "audit_disagreements", "indicators")
Stay = dict[str, Any]


class NightInProgress(UserError):
    def __init__(self) -> None:
        super().__init__("A run is replacing last night's results. Try again in a moment, or else run `afqi run`.")


@dataclass(frozen=True)
class Night:
    written_at: datetime
    stays: pl.DataFrame  # Newest first, numbered by `row`, by which the next four name a stay.
    notes: pl.DataFrame
    claims: pl.DataFrame  # What each origin but the reviewers says of each finding, by `row` and precedence.
    entries: pl.DataFrame
    names: pl.DataFrame  # Each `name` by which a stay can be looked up.
    documents: pl.DataFrame
    validation: pl.DataFrame
    corrected: pl.DataFrame
    disagreements: pl.DataFrame
    indicators: pl.DataFrame

    @classmethod
    def read(cls, snapshot: Snapshot, written_at: datetime) -> "Night":
        stays = (
            snapshot.scan("stay_summary")
            .sort("discharge_date", *STAY, descending=[True, False, False], nulls_last=True)
            .select(*COLUMNS, "discharge_date", "period_window")
            .with_row_index("row")
            .collect()
        )
        rows = stays.lazy().select(*STAY, "row")
        notes = snapshot.scan("stay_notes").join(rows, on=STAY).collect()
        claims, entries = machine_claims(snapshot, rows), queue_entries(snapshot, stays)
        others = pl.collect_all(map(snapshot.scan, READ_WHOLE))
        if pl.concat([table["run_id"].unique() for table in (stays, notes, claims, entries, *others)]).n_unique() > 1:
            raise NightInProgress
        names = names_of(stays, notes, snapshot.scan("documents").join(rows, on=STAY).collect())
        return cls(written_at, stays, notes, claims, entries, names, *others)

    @cached_property
    def sources_with_letters(self) -> list[str]:
        return self.notes["source"].unique().sort().to_list()

    def stay(self, source: str, stay_id: str) -> Stay | None:
        return next(self.stays.filter(stay_id=stay_id, source=source).iter_rows(named=True), None)

    def notes_of(self, stay: Stay) -> pl.DataFrame:
        return self.notes.filter(row=stay["row"]).sort("position")

    def claims_of(self, stay: Stay) -> pl.DataFrame:
        start, end = self.claims["row"].search_sorted(pl.Series([stay["row"], stay["row"] + 1], dtype=pl.UInt32))
        return self.claims[start:end]

    def with_stays(self, answers: pl.DataFrame) -> pl.DataFrame:
        """Decisions or audit items, with their stay's `row` and `department`, and whether each `holds`."""
        # A join of few rows to many stays is several times quicker when the stays are narrowed first.
        wanted = self.stays.select(*STAY, "row", "department", "has_note", current="letters_hash").filter(
            pl.col("stay_id").is_in(answers["stay_id"].implode())
        )
        holds = pl.col("letters_hash").eq_missing(pl.col("current"))
        return answers.join(wanted, on=STAY, maintain_order="left").with_columns(holds=holds)

    def find(self, text: str) -> pl.DataFrame:
        return self.stays[self.names.filter(name=text.strip().lower().replace("\\", "/"))["row"].unique().sort()]


def machine_claims(snapshot: Snapshot, rows: pl.LazyFrame) -> pl.DataFrame:
    """There are millions, so their words are kept as categories."""
    derived = snapshot.scan("derived_findings").with_columns(origin=pl.lit("derived"), precedence=pl.lit(0, pl.Int8))
    return (
        pl.concat([snapshot.scan("findings"), derived], how="diagonal")
        .filter(pl.col("finding").is_in([*FINDINGS, SKIMMED]), pl.col("origin") != "review")
        .with_columns(coded_in=pl.when(pl.col("coded_in").ne_missing(pl.col("stay_id"))).then("coded_in"))
        .with_columns(pl.col("finding", "value", "origin", "code", "coded_in").cast(pl.Categorical))
        .join(rows, on=STAY)
        .select("row", "finding", "value", "number", "origin", "precedence", "code", "coded_in", "run_id")
        .collect(engine="streaming")
        .sort("row", "precedence", nulls_last=True)
    )


def names_of(stays: pl.DataFrame, notes: pl.DataFrame, documents: pl.DataFrame) -> pl.DataFrame:
    """Ids, and for a letter that came as a file its path, its name, and its name without the extension."""
    file_name = pl.col("document").str.extract(r"([^/]*)$")
    of_files = [pl.col("note_id"), pl.col("document"), file_name, file_name.str.replace(r"\.\w+$", "")]
    named = [stays.select("row", name=column) for column in ("stay_id", "patient_id")]
    named += [notes.select("row", name="note_id"), *(documents.select("row", name=each) for each in of_files)]
    return pl.concat(named).drop_nulls().with_columns(pl.col("name").str.to_lowercase()).rechunk()


class Nights:
    """Reads the snapshot again when a run has finished writing it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.lock = snapshot, Lock()
        self.night: Night | None = None

    def latest(self) -> Night:
        """While one thread reads a new night, which takes seconds at a large hospital, the others keep the old."""
        if not self.lock.acquire(blocking=self.night is None) and self.night:
            return self.night
        try:
            self.snapshot.scan("stay_summary")  # Says so if there has been no run.
            written_last = self.snapshot.workspace.snapshot / "rule_versions.json"
            written_at = datetime.fromtimestamp(written_last.stat().st_mtime, UTC)
            if self.night is None or self.night.written_at != written_at:
                self.night = Night.read(self.snapshot, written_at)
            return self.night
        except (FileNotFoundError, pl.exceptions.PolarsError):
            raise UserError(
                f"{self.snapshot.workspace.snapshot}: this folder is damaged, or an older afqi wrote it. Delete it, "
                "and run `afqi run`."
            ) from None
        finally:
            self.lock.release()
