"""Findings for a table of notes, with no warehouse."""

from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from types import SimpleNamespace

import polars as pl

import sql
from etl.progress import log, track
from etl.publish.outputs import check_table_output
from etl.publish.table_file import write_batches, write_table
from etl.sources.notes_table import read_notes_table
from etl.store.warehouse import connect
from etl.text.detection.letters import commonest_language
from etl.text.fields.conditions import RISK_FACTORS
from etl.text.reader import read_stream
from etl.text.rules import load_rules
from etl.workspace import Workspace


def annotate(workspace: Workspace, source: Path, language: str | None, output: Path, mentions: Path | None) -> None:
    check_table_output(workspace, output, source)
    if mentions:
        check_table_output(workspace, mentions, source, output)
    batches = iter(read_notes_table(source))
    first = list(islice(batches, 1))
    rules = load_rules(
        language or commonest_language(first[0]["text"] if first else pl.Series(dtype=str)), workspace.rules
    )
    notes: list[pl.DataFrame] = []

    def read() -> Iterator[pl.DataFrame]:
        for reading in track(read_stream(chain(first, batches), rules), "batches of notes"):
            notes.append(reading.notes)
            yield reading.mentions

    if mentions:
        write_batches(read(), mentions)  # Mentions outnumber notes a hundred to one.
    else:
        deque(read(), maxlen=0)
    findings = with_computed_scores(pl.concat(notes))
    write_table(findings, output)
    for reason, count in findings["set_aside"].drop_nulls().value_counts(sort=True).iter_rows():
        log.warning("set aside as %s: %s", reason, f"{count:,}")
    if (languages := findings["language"].value_counts(sort=True)).height > 1:
        log.info("languages: %s", ", ".join(f"{name} {count:,}" for name, count in languages.iter_rows()))
    log.info("notes read: %s, of which with AF: %s", f"{findings.height:,}", f"{findings['af'].sum():,}")


def with_computed_scores(notes: pl.DataFrame) -> pl.DataFrame:
    factors = notes.select("age", "sex", *RISK_FACTORS)
    with connect() as database:
        # Given the frame itself, DuckDB imports PyArrow, which takes longer than reading a note.
        database.register("risk_factors", SimpleNamespace(__arrow_c_stream__=factors.__arrow_c_stream__))
        points = database.sql(sql.query("findings/score_points")).select("computed_score", "computed_va")
        return notes.hstack(pl.DataFrame(points))
