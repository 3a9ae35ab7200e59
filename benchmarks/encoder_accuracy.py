"""Fine-tune an encoder on generated letters, and score it beside the rules on the stated scores of other notes.

    python -m benchmarks.encoder_accuracy NOTES_FOLDER --encoder bert-tiny

NOTES_FOLDER holds .jsonl files with `id`, `language`, `text` and `expect.score_min`, `expect.score_max`.
One model learns all three languages, which takes a third of the time of one for each.
"""

import json
import time
from dataclasses import replace
from pathlib import Path

import click
import polars as pl

from etl.synthetic.hospital import make_hospital
from models.evaluation.card import table
from models.examples import with_readings
from models.model import Model
from models.neural.long_notes import from_priority_section
from models.options import Options
from models.score_labels import NO_SCORE, score_label

LABEL = score_label(pl.col("score_min"), pl.col("score_max"))
STATED = pl.col("label") != NO_SCORE


def read(notes: pl.DataFrame, language: str) -> pl.DataFrame:
    examples = with_readings(notes.select("note_id", "text", label=LABEL).drop_nulls(), "score", language)
    return examples.with_columns(
        section=pl.Series([from_priority_section(text, language) for text in examples["text"]])
    )


def generated(stays: int, seed: int) -> pl.DataFrame:
    """Every letter that states a score, and half as many that do not."""
    letters = pl.concat(
        read(make_hospital(stays, language, seed).letters.filter(kind="letter"), language)
        for language in ("nl", "en", "es")
    )
    stated = letters.filter(STATED)
    return pl.concat([stated, letters.filter(~STATED).sample(len(stated) // 2, seed=seed)]).with_row_index("group")


def labelled(path: Path) -> pl.DataFrame:
    notes = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    rows = [
        (note["id"], note["text"], note["expect"]["score_min"], note["expect"]["score_max"])
        for note in notes
        if "score_min" in note["expect"]
    ]
    schema = {"note_id": pl.String, "text": pl.String, "score_min": pl.Int64, "score_max": pl.Int64}
    return read(pl.DataFrame(rows, schema=schema, orient="row"), notes[0]["language"])


def tally(examples: pl.DataFrame, answers: pl.Series) -> str:
    right, stated = answers.eq_missing(examples["label"]), examples.select(STATED).to_series()
    return f"{(right & stated).sum()} / {(~right & ~stated).sum()}"


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--encoder", default="bert-tiny")
@click.option("--stays", default=3000, help="Of each language.")
@click.option(
    "--long-notes", type=click.Choice(["sections", "mentions"]), multiple=True, default=["sections", "mentions"]
)
def main(folder: Path, encoder: str, stays: int, long_notes: tuple[str, ...]) -> None:
    training = generated(stays, seed=0)
    tests = {path.stem: labelled(path) for path in sorted(folder.glob("*.jsonl"))} | {"generated": generated(600, 2)}
    columns = {"rules": [tally(examples, examples["rules_label"]) for examples in tests.values()]}
    for strategy in long_notes:
        options, text = Options("score", "nl", "text", "finetuned", encoder=encoder), "text"
        if strategy == "sections":  # Each note was cut by the headings of its own language.
            options, text = replace(options, long_notes="head"), "section"
        started = time.process_time()
        model = Model.fit(options, training.with_columns(text=text))
        click.echo(f"{strategy}: {len(training)} letters, {time.process_time() - started:.0f} s of CPU")
        click.echo(model.learner.settings())
        columns[strategy] = [
            tally(examples, model.predict(examples.with_columns(text=text))["label"]) for examples in tests.values()
        ]
    sizes = [(name, len(examples), len(examples.filter(STATED))) for name, examples in tests.items()]
    rows = [(*size, *cells) for size, *cells in zip(sizes, *columns.values(), strict=True)]
    click.echo("Scores read right / scores invented\n" + table(["Set", "Notes", "With a score", *columns], rows))


if __name__ == "__main__":
    main()
