"""Findings for a table of notes, with no warehouse."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

import polars as pl

from etl.progress import log, track
from etl.publish.outputs import check_table_output
from etl.publish.table_file import write_batches, write_table
from etl.settings import load_settings
from etl.sources.notes_table import read_with_reasons
from etl.stream import in_stream
from etl.text.detection.letters import commonest_language
from etl.text.fields.points import computed_scores
from etl.text.reader import read_by_name
from etl.text.rules import NamedRules
from etl.workspace import Workspace


def annotate(workspace: Workspace, source: Path, language: str | None, output: Path, mentions: Path | None) -> None:
    check_table_output(workspace, output, source)
    if mentions:
        check_table_output(workspace, mentions, source, output)
    reasons: list[pl.Series] = []

    def letters() -> Iterator[pl.DataFrame]:
        for batch in read_with_reasons(source):
            reasons.append(batch["unreadable"])
            yield batch.drop("unreadable")

    batches = letters()
    first = list(islice(batches, 1))
    language = language or commonest_language(first[0]["text"] if first else pl.Series(dtype=pl.String))
    rules = NamedRules(language, workspace.rules, fields_only=not mentions)
    readings = in_stream(chain(first, batches), partial(read_by_name, rules=rules), load_settings(workspace).compute)
    notes: list[pl.DataFrame] = []

    def read() -> Iterator[pl.DataFrame]:
        for reading in track(readings, "batches of notes"):
            notes.append(reading.notes)
            yield reading.mentions

    if mentions:
        write_batches(read(), mentions)  # Mentions outnumber notes a hundred to one.
    else:
        deque(read(), maxlen=0)
    fields = pl.concat(notes)
    findings = fields.hstack(computed_scores(fields)).pipe(unknown_where_unreadable, pl.concat(reasons))
    write_table(findings, output)
    for reason, count in findings["set_aside"].drop_nulls().value_counts(sort=True).iter_rows():
        log.warning("set aside as %s: %s", reason, f"{count:,}")
    if (languages := findings["language"].value_counts(sort=True)).height > 1:
        log.info("languages: %s", ", ".join(f"{name} {count:,}" for name, count in languages.iter_rows()))
    log.info("notes read: %s, of which with AF: %s", f"{findings.height:,}", f"{findings['af'].sum():,}")


def unknown_where_unreadable(findings: pl.DataFrame, reasons: pl.Series) -> pl.DataFrame:
    """Such a letter is not one without AF."""
    reason = pl.lit(reasons.replace("empty", None))
    fields = pl.when(reason.is_null()).then(pl.exclude("note_id", "set_aside")).name.keep()
    return findings.with_columns(fields, set_aside=pl.coalesce(reason, "set_aside"))
