"""Results as a file for a colleague or another system. It reads what the last run left, also during a run."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from etl.errors import UserError
from etl.files import for_sharing
from etl.progress import track
from etl.publish.omop import note_nlp, note_numbers
from etl.publish.outputs import check_table_output
from etl.publish.published import Columns, Tables, read_published
from etl.publish.table_file import write_batches, write_table, write_workbook
from etl.settings import Settings, load_settings
from etl.sources.tables import read_batches
from etl.store.snapshot import Snapshot
from etl.workspace import Workspace

INDICATOR_TABLES = ("headlines", "qi_proportions", "qi_monthly", "score_distribution")
KEY_COLUMNS = ("source", "stay_id", "note_source_value")


def export(workspace: Workspace, what: str, output: Path, source: str | None) -> str:
    check_table_output(workspace, output)
    settings = load_settings(workspace)
    if source and source not in settings.sources:
        known = ", ".join(settings.sources) or "none"
        raise UserError(f"{workspace.settings_file}: there is no source {source}. Sources: {known}.")
    if what == "note-nlp":
        return export_note_nlp(Snapshot(workspace), output, source)
    exports = {"indicators": export_indicators, "coding-audit": export_coding_audit, "care-gaps": export_care_gaps}
    return exports[what](settings, output, source)


def published(settings: Settings, wanted: Columns, source: str | None) -> Tables:
    tables = read_published(settings.publish.folder, wanted)
    return {name: rows.filter(source=source) if source else rows for name, rows in tables.items()}


def export_indicators(settings: Settings, output: Path, source: str | None) -> str:
    tables = published(settings, dict.fromkeys([*INDICATOR_TABLES, "indicators"], ()), source)
    with for_sharing():
        if output.suffix.lower() == ".xlsx":
            write_workbook(tables, output)
        else:
            write_table(tables["qi_proportions"], output)
    return f"Wrote {output}. Small counts are not hidden in it: to mail figures, use `afqi report`."


def export_coding_audit(settings: Settings, output: Path, source: str | None) -> str:
    stay = ("source", "stay_id", "patient_id", "department", "discharge_date")
    tables = published(settings, {"coding_audit": (), "cohort": stay}, source)
    findings = tables["cohort"].select(stay).join(tables["coding_audit"], on=["source", "stay_id"])
    write_table(findings.sort("source", "discharge_date", "stay_id", nulls_last=True), output)
    return f"Wrote {findings.height:,} stays to {output}. It holds patients' ids."


def export_care_gaps(settings: Settings, output: Path, source: str | None) -> str:
    stay, patient = ["source", "stay_id"], ["source", "patient_id"]
    state = ("age", "sex", "computed_va", "anticoagulant_drug", "daily_mg", "last_contact")
    wanted: Columns = {
        "care_gaps": (),
        "patients": (*patient, *state),
        "cohort": (*stay, "department"),
        "cohort_groups": (),
    }
    tables = {name: rows.drop("run_id") for name, rows in published(settings, wanted, source).items()}
    gaps = tables["care_gaps"].join(tables["patients"], on=patient).join(tables["cohort"], on=stay, how="left")
    for (name,), values in tables["cohort_groups"].sort("dimension").group_by("dimension", maintain_order=True):
        gaps = gaps.join(values.select(*stay, pl.col("dimension_value").alias(name)), on=stay, how="left")
    write_table(gaps.sort("source", "gap", "since", "patient_id", descending=[False, False, True, False]), output)
    return (
        f"Wrote {gaps.height:,} open gaps of {gaps.n_unique(patient):,} patients to {output}. It holds patients' ids.\n"
        "It is a list for chart review, and not advice: `evidence_date` says how old each row's evidence is."
    )


def export_note_nlp(snapshot: Snapshot, output: Path, source: str | None) -> str:
    key = output.with_stem(f"{output.stem}_notes")
    check_table_output(snapshot.workspace, key)
    refuse_other_file(key)
    patients = snapshot.scan("stay_summary").select("source", "stay_id", "patient_id")
    notes = snapshot.scan("stay_notes").join(patients, on=["source", "stay_id"]).sort("source", "note_id").collect()
    notes = notes.filter(source=source) if source else notes
    if notes.is_empty():
        raise UserError(f"{source or snapshot.workspace.home}: there are no letters, so there are no mentions.")
    notes = notes.with_columns(note_number=note_numbers(notes["note_id"]))
    try:
        rows = write_batches(mention_batches(snapshot, notes), output)
    except FileNotFoundError:
        raise UserError(f"{snapshot.workspace.notes}: a run changed the letters meanwhile. Export again.") from None
    ids = notes.select("source", "stay_id", "patient_id", note_source_value="note_id", note_id="note_number")
    write_table(ids, key)
    return (
        f"Wrote {rows:,} mentions to {output}, and the letters' own ids to {key}.\n"
        "NOTE_NLP holds note text: guard it as you do the letters themselves."
    )


def refuse_other_file(key: Path) -> None:
    """Nobody named this file, so it may replace only that of an earlier export."""
    try:
        if key.exists():
            next(read_batches(key, dict.fromkeys(KEY_COLUMNS, ()), KEY_COLUMNS))
    except UserError:
        raise UserError(
            f"{key}: the export puts the letters' ids here, but afqi did not write this file. Choose another --output."
        ) from None


def mention_batches(snapshot: Snapshot, notes: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """A part of the letters at a time, as all their snippets would not fit in memory."""
    versions, first_id = snapshot.caches().mentions.versions, 1
    for part in track(notes.partition_by("part"), "exporting mentions"):
        rows = note_nlp(snapshot.mentions(part), snapshot.letters(part), versions[part["language"][0]], first_id)
        first_id += rows.height
        yield rows
