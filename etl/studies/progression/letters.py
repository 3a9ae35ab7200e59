"""Reading the cohort's letters again, for the concepts that the night does not look for."""

from collections.abc import Callable

import polars as pl
from polars import col

from etl.progress import track
from etl.studies.progression.definitions import AF_MARKS, RHYTHMS
from etl.text.dates.events import find_times, place_in_time
from etl.text.reader import Reading, read_notes
from etl.text.rules import Rules

BATCH_LETTERS = 3000
NOTE_FIELDS = ("age", "sex", "af_type", "discharge_drugs_listed")
MENTION_FIELDS = ("concept", "start", "section", "presence", "time", "value", "number", "status")


class StudyReader:
    """`texts` adds the column `text` to rows of letters."""

    def __init__(self, rules: Rules, texts: Callable[[pl.DataFrame], pl.DataFrame]) -> None:
        self.rules, self.texts = rules, texts

    def read(self, letters: pl.DataFrame, concepts: list[str]) -> tuple[Reading, pl.DataFrame]:
        """What the letters say of `concepts`, and their mentions of rhythm. Each row has its letter's columns."""
        letters = letters.drop_nulls("note_id")
        batches = list(letters.sort("part").iter_slices(BATCH_LETTERS)) or [letters]
        results = [self.read_batch(batch, concepts) for batch in track(batches, "reading the cohort's letters")]
        notes, mentions, rhythms = (
            letters.drop("text_hash", "part").join(pl.concat(rows), on="note_id", maintain_order="left_right")
            for rows in zip(*results, strict=True)
        )
        return Reading(notes, mentions), rhythms

    def read_batch(self, letters: pl.DataFrame, concepts: list[str]) -> tuple[pl.DataFrame, ...]:
        texts = self.texts(letters).select("note_id", "text")
        notes, mentions = read_notes(texts, self.rules)
        mentions = mentions.filter(subject="patient")
        rhythms = find_times(self.marked_rhythms(mentions), texts.with_columns(notes["language"]))
        rhythms = rhythms.join(letters.select("note_id", "written_on"), on="note_id", maintain_order="left")
        return (
            notes.select("note_id", *NOTE_FIELDS),
            mentions.filter(col("concept").is_in(concepts)).select("note_id", *MENTION_FIELDS),
            place_in_time(rhythms, col("written_on")).drop("written_on", "year", "month", "day"),
        )

    def marked_rhythms(self, mentions: pl.DataFrame) -> pl.DataFrame:
        rhythms = mentions.filter(col("concept").is_in(RHYTHMS))
        for mark in AF_MARKS:
            marks = mentions.filter(concept=f"af_{mark}").select("note_id", "start", pl.lit(True).alias(mark))
            rhythms = rhythms.join(marks, on=["note_id", "start"], how="left", maintain_order="left")
        # What stands beside an episode says more than a loose `s/p`. A date, or its section, still puts it in the past.
        in_history = col("section").eq_missing("history")
        return rhythms.with_columns(col(AF_MARKS).fill_null(False)).with_columns(
            time=pl.when((col("episode") | col("relapse")) & ~in_history).then(pl.lit("current")).otherwise("time")
        )
