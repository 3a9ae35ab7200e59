"""Letters in each format, beside plain text: the same findings, and a first night's time and memory.

    python -m benchmarks.documents --letters 20000
    python -m benchmarks.documents --texts FILE.jsonl --libreoffice

The night's yardstick is the converter alone, on all cores, plus the night on plain text.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import click
import polars as pl

from benchmarks.processes import Cost, time_afqi
from etl.sources.formats.batches import cells_as_text, documents_as_text
from etl.synthetic.documents import AS_A_FILE
from etl.synthetic.hospital import make_hospital
from etl.text.reader import read_notes
from etl.text.rules import load_rules

NOTE_LENGTH = 6000


def write_documents(texts: pl.Series, kind: str, folder: Path, libreoffice: bool) -> list[Path]:
    written = "txt" if libreoffice else kind
    paths = [folder / f"{number}.{written}" for number in range(len(texts))]
    folder.mkdir()
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(AS_A_FILE[written](text))
    if libreoffice:
        options = ["--headless", "--infilter=Text (encoded):UTF8", "--convert-to", kind, "--outdir", str(folder)]
        subprocess.run(["soffice", *options, *paths], check=True, capture_output=True)
    return [path.with_suffix(f".{kind}") for path in paths]


def findings(texts: pl.Series) -> list[tuple]:
    return read_notes(texts.to_frame("text").with_columns(note_id=pl.lit("")), load_rules("nl")).notes.rows()


def first_night(folder: Path, rows: pl.DataFrame) -> Cost:
    rows.with_row_index("note_id").write_csv(folder / "letters.csv")
    source = ("--source", "notes", "--language", "nl", "--input", folder / "letters.csv")
    documents = ("--documents", folder) if "file" in rows.columns else ()
    return time_afqi(folder.with_name(f"{folder.name}-home"), "build-cohort", *source, *documents)


@click.command(help=__doc__)
@click.option("--letters", default=2000, show_default=True, help="How many to make up.")
@click.option("--texts", "files", type=click.Path(exists=True), multiple=True, help="Dutch letters; times no night.")
@click.option("--format", "kinds", multiple=True, default=["html", "rtf", "docx", "pdf"])
@click.option("--libreoffice", is_flag=True, help="Let LibreOffice write the documents.")
def main(letters: int, files: list[str], kinds: list[str], libreoffice: bool) -> None:
    given = [pl.read_ndjson(file, schema={"text": pl.String}) for file in files]
    texts = (pl.concat(given) if files else make_hospital(letters, "nl", 1, NOTE_LENGTH, tidy=True).letters)["text"]
    expected = findings(texts)
    with tempfile.TemporaryDirectory() as name:
        if not files:
            (folder := Path(name, "plain")).mkdir()
            plain, started = first_night(folder, texts.to_frame()), time.perf_counter()
            cells_as_text(texts.to_frame())
            share = (time.perf_counter() - started) / plain.seconds
            click.echo(f"plain, on {os.cpu_count()} cores: {plain}, of which {share:.1%} to see that it is plain")
        for kind in kinds:
            paths = write_documents(texts, kind, Path(name, kind), libreoffice)
            started = time.perf_counter()
            converted = documents_as_text(paths)
            seconds = time.perf_counter() - started
            same = sum(map(tuple.__eq__, findings(converted["text"]), expected))
            click.echo(
                f"{kind}: {same:,} of {len(texts):,} give the same findings; {len(texts) / seconds:,.0f} a second"
            )
            if not files:
                night = first_night(Path(name, kind), pl.DataFrame({"file": [path.name for path in paths]}))
                click.echo(
                    f"{kind}: night {night}: {night.seconds / (seconds + plain.seconds):.2f} times the yardstick"
                )


if __name__ == "__main__":
    main()
