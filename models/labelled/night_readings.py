"""What the night has read with today's rules need not be read again."""

import time

import polars as pl

from etl.store.letters import language_of
from etl.store.readings import ReadingCaches, rule_versions
from etl.workspace import Workspace
from models.examples import as_examples, with_readings

ALWAYS_READ = 1000  # Notes, to learn how long the rules take.


def as_read(workspace: Workspace, notes: pl.DataFrame, task: str, language: str) -> tuple[pl.DataFrame, float]:
    """The notes as examples, in order, and the seconds that the rules take for one.

    A note that is one stored letter says so with its `part` and `text_hash`.
    """
    notes = notes.with_row_index("place")
    known = _from_the_night(workspace, notes.slice(ALWAYS_READ), task, language) if "part" in notes else []
    unread = notes.join(pl.concat(rows[["place"]] for rows in [notes.clear(), *known]), on="place", how="anti")
    started = time.perf_counter()
    fresh = with_readings(unread, task, language, workspace.rules)
    seconds = (time.perf_counter() - started) / max(len(fresh), 1)
    return pl.concat([fresh, *known]).sort("place").drop("place"), seconds


def _from_the_night(workspace: Workspace, notes: pl.DataFrame, task: str, language: str) -> list[pl.DataFrame]:
    found, caches = [], ReadingCaches.of(workspace, rule_versions(workspace, [language]))
    for (part,), rows in notes.drop_nulls("part").group_by("part"):
        if language_of(part) != language:
            continue
        if (rows := rows.filter(pl.col("text_hash").is_in(caches.texts_read(part).implode()))).height:
            readings = as_examples(rows.select(note_id="text_hash"), caches.load(part), task)
            found.append(rows.hstack(readings.drop("note_id")))
    return found
