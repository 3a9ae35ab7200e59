"""Findings for a table of notes, with no warehouse."""

from pathlib import Path

import duckdb
import polars as pl

import sql
from etl.errors import UserError
from etl.progress import log, track
from etl.publish.table_file import check_output, write_table
from etl.sources.notes_table import read_notes_table
from etl.text.fields import RISK_FACTORS
from etl.text.reader import read_notes
from etl.text.rules import load_rules
from etl.workspace import Workspace


def annotate(workspace: Workspace, source: Path, language: str, output: Path, mentions: Path | None) -> None:
    check_paths(source, [path for path in (output, mentions) if path])
    rules = load_rules(language, workspace.rules)
    notes, found = [], []
    for batch in track(read_notes_table(source), "Batches of notes read"):
        reading = read_notes(batch, rules)
        notes.append(reading.notes)
        if mentions:
            found.append(reading.mentions)
    findings = with_computed_scores(pl.concat(notes))
    if mentions:
        write_table(pl.concat(found), mentions)
    write_table(findings, output)
    for reason, count in findings["set_aside"].drop_nulls().value_counts(sort=True).iter_rows():
        log.warning("Set aside as %s: %s", reason, f"{count:,}")
    log.info("Notes read: %s, of which with AF: %s", f"{findings.height:,}", f"{findings['af'].sum():,}")


def check_paths(source: Path, outputs: list[Path]) -> None:
    taken = {source.resolve()}
    for path in outputs:
        check_output(path)
        if path.resolve() in taken:
            raise UserError(f"{path}: this would overwrite the notes or the other output. Choose another name.")
        taken.add(path.resolve())


def with_computed_scores(notes: pl.DataFrame) -> pl.DataFrame:
    with duckdb.connect(config={"autoinstall_known_extensions": False, "autoload_known_extensions": False}) as database:
        database.register("risk_factors", notes.select("age", "sex", *RISK_FACTORS))
        points = database.sql(sql.query("findings/score_points")).select("computed_score", "computed_va")
        return notes.hstack(pl.DataFrame(points))
