"""Findings for a table of notes, with no warehouse."""

from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import polars as pl

import sql
from etl.progress import log, track
from etl.publish.table_file import check_output, write_table
from etl.sources.notes_table import read_notes_table
from etl.store.warehouse import connect
from etl.text.fields.conditions import RISK_FACTORS
from etl.text.reader import read_stream
from etl.text.rules import load_rules
from etl.workspace import Workspace


def annotate(workspace: Workspace, source: Path, language: str, output: Path, mentions: Path | None) -> None:
    check_output(output, source)
    if mentions:
        check_output(mentions, source, output)
    rules = load_rules(language, workspace.rules)
    readings = track(read_stream(read_notes_table(source), rules), "batches of notes")
    # Mentions outnumber notes a hundred to one, so they wait on disk.
    with TemporaryDirectory() as scratch:
        notes: list[pl.DataFrame] = []
        parts: list[Path] = []
        for reading in readings:
            notes.append(reading.notes)
            if mentions:
                parts.append(Path(scratch) / f"{len(parts)}.parquet")
                reading.mentions.write_parquet(parts[-1], compression="lz4")
        findings = with_computed_scores(pl.concat(notes))
        if mentions:
            write_table(pl.scan_parquet(parts, glob=False), mentions)
    write_table(findings, output)
    for reason, count in findings["set_aside"].drop_nulls().value_counts(sort=True).iter_rows():
        log.warning("set aside as %s: %s", reason, f"{count:,}")
    log.info("notes read: %s, of which with AF: %s", f"{findings.height:,}", f"{findings['af'].sum():,}")


def with_computed_scores(notes: pl.DataFrame) -> pl.DataFrame:
    factors = notes.select("age", "sex", *RISK_FACTORS)
    with connect() as database:
        # Given the frame itself, DuckDB imports PyArrow, which takes longer than reading a note.
        database.register("risk_factors", SimpleNamespace(__arrow_c_stream__=factors.__arrow_c_stream__))
        points = database.sql(sql.query("findings/score_points")).select("computed_score", "computed_va")
        return notes.hstack(pl.DataFrame(points))
