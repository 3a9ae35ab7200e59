"""Notes together with what the rules read in them: the frame that every representation takes."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import polars as pl

from etl.progress import track
from etl.settings import Compute
from etl.stream import in_stream
from etl.text.reader import Reading, read_by_name
from etl.text.rules import NamedRules
from models.score_labels import score_label

MENTION_NAMES = ("concept", "section", "presence", "subject", "value", "status")
AF_TYPES = ("paroxysmal", "persistent", "permanent", "flutter", "unspecified")


def with_readings(notes: pl.DataFrame, task: str, language: str, own_rules: Path | None = None) -> pl.DataFrame:
    return pl.concat(track(read_examples([notes], task, language, own_rules), "batches of notes"))


def read_examples(
    batches: Iterable[pl.DataFrame], task: str, language: str, own_rules: Path | None
) -> Iterator[pl.DataFrame]:
    """Keeps every column of the notes, whose ids need not be distinct. Later batches are read in the meantime."""
    return in_stream(batches, partial(read_batch, task=task, rules=NamedRules(language, own_rules)), Compute())


def read_batch(notes: pl.DataFrame, task: str, rules: NamedRules) -> pl.DataFrame:
    numbered = notes.select("text", note_id=pl.int_range(pl.len()).cast(pl.String))
    return notes.hstack(as_examples(numbered, read_by_name(numbered, rules), task).drop("note_id", "text"))


def as_examples(notes: pl.DataFrame, reading: Reading, task: str) -> pl.DataFrame:
    findings = reading.notes.select(
        "note_id", findings=pl.struct(pl.exclude("note_id")), rules_label=rules_label(task, reading.notes.schema)
    )
    # Mentions outnumber notes a hundred to one, so they keep only what a model reads, and as categories.
    mention = pl.struct("start", "end", pl.col(MENTION_NAMES).cast(pl.Categorical))
    mentions = reading.mentions.group_by("note_id").agg(mentions=mention)
    return (
        notes.join(findings, on="note_id", how="left", maintain_order="left")
        .join(mentions, on="note_id", how="left", maintain_order="left")
        .with_columns(pl.col("mentions").fill_null([]))
    )


def rules_label(task: str, findings: pl.Schema) -> pl.Expr:
    if task == "score":
        return score_label(pl.col("score_min"), pl.col("score_max"))
    if task == "af_type":
        return pl.col("af_type").cast(pl.String).fill_null("unspecified")
    return (pl.col(task) if task in findings else pl.lit(None)).cast(pl.String)


def is_in_language(language: str) -> pl.Expr:
    return pl.col("findings").struct.field("language") == language


def is_readable(language: str) -> pl.Expr:
    """False for a note that the nightly run would set aside, or keep from a model of this language."""
    return pl.col("findings").struct.field("set_aside").is_null() & is_in_language(language)
