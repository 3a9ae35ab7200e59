"""What the last run left for the review page and for training. Reading it takes no lock."""

import json
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from etl.errors import UserError
from etl.files import replacing, stamp_of
from etl.store.cache import rows_of
from etl.store.letters import by_part, language_of, read_part
from etl.store.parquet import catch_up_parquet, write_parquet
from etl.store.readings import ReadingCaches
from etl.store.rebuilds import find_stale_stays, last_build
from etl.store.warehouse import Connection, get_meta, set_meta
from etl.text.fields.conditions import RISK_FACTORS
from etl.text.reader import find_mentions
from etl.text.rules import load_rules
from etl.workspace import Workspace

TABLES = (
    *("stay_summary", "stay_notes", "findings", "review_reasons", "af_flags", "scores", "score_evidence", "qi_stays"),
    *("coding_audit", "validation", "qi_corrected", "audit_disagreements", "patients", "care_gaps", "indicators"),
    *("documents", "derived_findings"),
)
LARGEST = ("findings", "qi_stays", "stay_summary", "score_evidence")  # Their rows change only with a rebuilt stay.
STAY = ["source", "stay_id"]
# What a letter says of a finding that it is silent on; of any other, "false".
SILENCE = {"score": "none", "no_anticoagulant_reason": "none", "af_type": "unspecified"}


def write_snapshot(con: Connection, workspace: Workspace, rule_versions: dict[str, str]) -> dict[str, Path]:
    """Returns each table's file."""
    files = {table: workspace.snapshot / f"{table}.parquet" for table in TABLES}
    build, stamps = json.loads(get_meta(con, "snapshot_files") or '["", {}]')
    can_catch_up = find_stale_stays(con, build)
    set_meta(con, "snapshot_files", "")  # Should one of them be damaged, the next try does without.
    for table, path in files.items():
        with replacing(path) as draft:
            if can_catch_up and stamps.get(table) == stamp_of(path):
                catch_up_parquet(con, table, path, draft)
            else:
                write_parquet(con, table, draft)
    set_meta(con, "snapshot_files", json.dumps([last_build(con), {table: stamp_of(files[table]) for table in LARGEST}]))
    for older in workspace.snapshot.glob("*.parquet"):
        if older.stem not in TABLES:
            older.unlink()
    with replacing(workspace.snapshot / "rule_versions.json") as draft:
        draft.write_text(json.dumps(rule_versions), encoding="utf-8")
    return files


@dataclass(frozen=True)
class Snapshot:
    workspace: Workspace

    @property
    def is_whole(self) -> bool:
        return self.exists and all((self.workspace.snapshot / f"{table}.parquet").exists() for table in TABLES)

    @property
    def exists(self) -> bool:
        return (self.workspace.snapshot / "rule_versions.json").exists()

    def scan(self, table: str) -> pl.LazyFrame:
        if not self.exists:
            raise UserError(f"{self.workspace.home}: nothing has been loaded yet. Run `afqi build-cohort` first.")
        if not (path := self.workspace.snapshot / f"{table}.parquet").exists():
            raise UserError(f"{path.parent}: this folder is damaged, or an older afqi wrote it. Run `afqi run`.")
        return pl.scan_parquet(path, glob=False)

    def unreviewed(self, *findings: str) -> pl.LazyFrame:
        """`stay_summary`, with each finding as NAME_unreviewed: the machine's answer, written as a decision is."""
        finding, stays = pl.col("finding"), self.scan("stay_summary")
        claims = self.scan("findings").filter(finding.is_in(findings), pl.col("origin") != "review")
        first = claims.drop_nulls("precedence").sort("precedence").unique([*STAY, "finding"], keep="first")
        for name in findings:
            said = first.filter(finding == name).select(*STAY, pl.col("value").alias(answer := f"{name}_unreviewed"))
            looked = pl.col("has_note") | (pl.col("icd_version").is_not_null() & (name in RISK_FACTORS))
            silence = pl.when(looked | (name == "af_type")).then(pl.lit(SILENCE.get(name, "false")))
            stays = stays.join(said, on=STAY, how="left").with_columns(pl.col(answer).fill_null(silence))
        return stays

    def letters(self, notes: pl.DataFrame) -> pl.DataFrame:
        """Rows of `stay_notes`, in their order, each with its `text`."""
        texts = [read_part(self.workspace, part, hashes) for part, hashes in by_part(notes).items()]
        if not texts:
            return notes.with_columns(text=pl.lit(None, pl.String))
        rows = pl.concat(texts).unique("note_id")
        return notes.join(rows, left_on="text_hash", right_on="note_id", maintain_order="left")

    def mentions(self, notes: pl.DataFrame) -> pl.DataFrame:
        """Rows of `stay_notes`, at least one, each repeated for its mentions."""
        found = [self.mentions_in(part, hashes) for part, hashes in by_part(notes).items()]
        rows = pl.concat(found).rename({"note_id": "text_hash"})
        return notes.join(rows, on=["part", "text_hash"], maintain_order="left_right")

    def mentions_in(self, part: str, hashes: pl.Series) -> pl.DataFrame:
        """What the night only skimmed is read now."""
        caches, found = self.caches(), []
        is_read = hashes.is_in(caches.texts_read(part).implode())
        if is_read.any():
            found.append(rows_of(caches.mentions.scan([part]), hashes.filter(is_read)).collect())
        if not is_read.all():
            rules = load_rules(language_of(part), self.workspace.rules)
            found.append(find_mentions(read_part(self.workspace, part, hashes.filter(~is_read)), rules))
        return pl.concat(found).with_columns(part=pl.lit(part))

    def caches(self) -> ReadingCaches:
        versions = json.loads((self.workspace.snapshot / "rule_versions.json").read_text(encoding="utf-8"))
        return ReadingCaches.of(self.workspace, versions)
