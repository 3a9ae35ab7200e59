"""What the last run left for the review page and for training. Reading it takes no lock."""

import json
from dataclasses import dataclass

import polars as pl

from etl.errors import UserError
from etl.files import replacing
from etl.store.cache import Cache
from etl.store.letters import letters_path
from etl.store.readings import ReadingCaches
from etl.store.warehouse import Connection
from etl.workspace import Workspace

TABLES = (
    "stay_findings",
    "stay_notes",
    "af_flags",
    "scores",
    "score_evidence",
    "qi_stays",
    "coding_audit",
    "validation",
    "qi_corrected",
)


def write_snapshot(con: Connection, workspace: Workspace, rule_versions: dict[str, str]) -> None:
    for table in TABLES:
        with replacing(workspace.snapshot / f"{table}.parquet") as draft:
            con.table(f"mart.{table}").to_parquet(str(draft), compression="lz4")
    with replacing(workspace.snapshot / "rule_versions.json") as draft:
        draft.write_text(json.dumps(rule_versions), encoding="utf-8")


@dataclass(frozen=True)
class Snapshot:
    workspace: Workspace

    @property
    def exists(self) -> bool:
        return (self.workspace.snapshot / "rule_versions.json").exists()

    def scan(self, table: str) -> pl.LazyFrame:
        if not self.exists:
            raise UserError(f"{self.workspace.home}: nothing has been loaded yet. Run `afqi build-cohort` first.")
        return pl.scan_parquet(self.workspace.snapshot / f"{table}.parquet", glob=False)

    def letters(self, notes: pl.DataFrame) -> pl.DataFrame:
        """Rows of `stay_notes`, in their order, each with its `text`."""
        texts = [
            pl.scan_parquet(letters_path(self.workspace, part), glob=False).filter(pl.col("text_hash").is_in(hashes))
            for part, hashes in notes.group_by("part").agg("text_hash").iter_rows()
        ]
        if not texts:
            return notes.with_columns(text=pl.lit(None, pl.String))
        return notes.join(pl.concat(texts).collect().unique("text_hash"), on="text_hash", maintain_order="left")

    def readings(self, notes: pl.DataFrame) -> pl.DataFrame:
        """Rows of `stay_notes`, at least one, each with what the rules found in it."""
        return self.cached(self.caches().readings, notes)

    def mentions(self, notes: pl.DataFrame) -> pl.DataFrame:
        """Rows of `stay_notes`, at least one, each repeated for its mentions."""
        return self.cached(self.caches().mentions, notes)

    def caches(self) -> ReadingCaches:
        versions = json.loads((self.workspace.snapshot / "rule_versions.json").read_text(encoding="utf-8"))
        return ReadingCaches.of(self.workspace, versions)

    def cached(self, cache: Cache, notes: pl.DataFrame) -> pl.DataFrame:
        scans = [
            cache.scan([part]).filter(pl.col("note_id").is_in(hashes)).with_columns(part=pl.lit(part))
            for part, hashes in notes.group_by("part").agg("text_hash").iter_rows()
        ]
        rows = pl.concat(scans).rename({"note_id": "text_hash"}).collect()
        return notes.join(rows, on=["part", "text_hash"], maintain_order="left_right")
