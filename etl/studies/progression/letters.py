"""Reading the cohort's letters again, for the concepts that the night does not look for."""

from collections.abc import Callable

import polars as pl
from polars import col

from etl.progress import track
from etl.studies.progression.definitions import MARKS, RHYTHMS
from etl.studies.progression.retelling import is_onset_time, with_context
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
        texts, days = texts.with_columns(notes["language"]), letters.select("note_id", "written_on", "onset_on")
        rhythms = find_times(self.marked_rhythms(mentions), texts).join(days, on="note_id", maintain_order="left")
        rhythms = with_context(place_in_time(rhythms, col("written_on")), texts).pipe(without_false_history)
        return (
            notes.select("note_id", *NOTE_FIELDS),
            mentions.filter(col("concept").is_in(concepts)).select("note_id", *MENTION_FIELDS),
            rhythms.with_columns(dated_at_onset=is_onset_time()).drop("written_on", "onset_on", "year", "month", "day"),
        )

    def marked_rhythms(self, mentions: pl.DataFrame) -> pl.DataFrame:
        rhythms = mentions.filter(col("concept").is_in(RHYTHMS))
        for mark in MARKS:
            marks = mentions.filter(concept=f"af_{mark}").select("note_id", "start", pl.lit(True).alias(mark))
            rhythms = rhythms.join(marks, on=["note_id", "start"], how="left", maintain_order="left")
        on_a_recording = col("shown") & col("monitored") & (col("presence") == "uncertain")
        return rhythms.with_columns(col(list(MARKS)).fill_null(False)).with_columns(
            presence=pl.when(on_a_recording).then(pl.lit("present")).otherwise("presence")
        )


def without_false_history(rhythms: pl.DataFrame) -> pl.DataFrame:
    """What stands beside an episode says more than a loose `s/p`, or a heading whose list has ended."""
    happening, in_history = col("episode") | col("relapse") | col("ward_day"), col("section").eq_missing("history")
    of_the_visit = in_history & (
        col("today") | (col("run_on") & (happening | col("monitored") | (col("concept") != "af")))
    )
    return rhythms.with_columns(
        time=pl.when(of_the_visit | ((happening | col("today")) & ~in_history))
        .then(pl.lit("current"))
        .otherwise("time"),
        section=pl.when(~of_the_visit).then("section"),
    )
