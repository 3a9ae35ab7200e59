"""A night's notes through the score encoder, beside 512 tokens of every note through the same weights.

    python -m benchmarks.encoder_speed --encoder sentence-transformers/all-MiniLM-L6-v2

The plain way is the usual transformers loop. Speed does not depend on training, so the model is given very little.
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click
import polars as pl
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from etl.synthetic.hospital import make_hospital
from etl.text.reader import read_notes
from etl.text.rules import load_rules
from models.evaluation.card import table
from models.examples import with_readings
from models.model import Model
from models.neural.long_notes import SCORE_LIKE
from models.nightly import predict_batch
from models.options import Options
from models.store import save_model, writing

NOTE_LENGTH = 10_500
PLAIN_BATCH = 4  # The fastest on a CPU is a small one.


def notes_a_second(read: Callable[[pl.DataFrame], object], notes: pl.DataFrame) -> float:
    read(notes.head(PLAIN_BATCH))  # Loading is not timed.
    started = time.perf_counter()
    read(notes)
    return len(notes) / (time.perf_counter() - started)


@click.command(help=__doc__)
@click.option("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
@click.option("--stays", default=1000)
@click.option("--plain-notes", default=32, help="Every note costs the plain way the same, so a few will do.")
def main(encoder: str, stays: int, plain_notes: int) -> None:
    letters = make_hospital(stays, "nl", 0, NOTE_LENGTH).letters.filter(kind="letter")
    has_score = pl.col("text").str.contains(SCORE_LIKE)
    nights = {
        "All letters": letters,
        "AF letters": letters.filter("af"),
        "Letters with a score": letters.filter(has_score),
    }
    few = with_readings(letters.filter(has_score).select("note_id", "text").head(16), "score", "nl")
    options = Options("score", "nl", "text", "finetuned", encoder=encoder, epochs=1)
    rules = load_rules("nl")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "score")
        with writing(folder) as draft:
            save_model(Model.fit(options, few.with_columns(label="rules_label").with_row_index("group")), draft)
        tokenizer = AutoTokenizer.from_pretrained(folder / "learner")
        network = AutoModelForSequenceClassification.from_pretrained(folder / "learner")

        @torch.inference_mode()
        def plain(notes: pl.DataFrame) -> None:
            for batch in notes.iter_slices(PLAIN_BATCH):
                texts = batch["text"].to_list()
                network(**tokenizer(texts, truncation=True, max_length=512, padding=True, return_tensors="pt"))

        def ours(notes: pl.DataFrame) -> None:
            predict_batch(folder, notes, read_notes(notes.select("note_id", "text"), rules))

        baseline = notes_a_second(plain, letters.head(plain_notes))
        rows = []
        for name, notes in nights.items():
            speed, share = notes_a_second(ours, notes), notes.select(has_score.mean()).item()
            rows.append(
                [name, len(notes), f"{share:.0%}", f"{speed:.0f}", f"{baseline:.1f}", f"{speed / baseline:.0f}"]
            )
    click.echo(table(["Night", "Notes", "Score-like", "Windows, a second", "512 tokens, a second", "Ratio"], rows))


if __name__ == "__main__":
    main()
