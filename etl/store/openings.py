"""Who opened which stay on the review page."""

from dataclasses import dataclass

import polars as pl

from etl.store.review_file import read_rows, writing
from etl.store.reviews import IDS
from etl.workspace import Workspace

OPENINGS = {"opened_at": pl.Datetime, "reviewer": pl.String, **IDS}
ONE_VISIT = "-10 minutes"  # Each decision loads the stay again.


@dataclass(frozen=True)
class Openings:
    workspace: Workspace

    def record(self, source: str, stay_id: str, patient_id: str | None, reviewer: str) -> None:
        with writing(self.workspace, changes_results=False) as con:
            con.execute(
                "INSERT INTO openings SELECT :source, :stay, :patient, :reviewer, datetime() WHERE NOT EXISTS ("
                "SELECT 1 FROM openings WHERE source = :source AND stay_id = :stay AND reviewer = :reviewer "
                "AND opened_at > datetime('now', :visit))",
                {"source": source, "stay": stay_id, "patient": patient_id, "reviewer": reviewer, "visit": ONE_VISIT},
            )

    def all(self) -> pl.DataFrame:
        return read_rows(self.workspace, OPENINGS, f"SELECT {', '.join(OPENINGS)} FROM openings ORDER BY rowid")
