"""Time `annotate`, as a whole process, beside EDS-NLP, medspaCy and clinlp on the same notes.

    python -m benchmarks.reading_speed DATA PEERS [--notes 20000] [--peer-notes 100]

DATA holds notes/*.jsonl in English and Spanish. PEERS is a folder for the peers' environments, one each, as their
versions of spaCy clash; a missing one is made with pip. A peer runs on one core, on the first notes only.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

import click
import polars as pl

from benchmarks.reading_notes import long_notes
from etl.text.reader import find_mentions
from etl.text.rules import load_rules
from etl.text.version import LANGUAGES

PEERS = {"edsnlp": ["edsnlp==0.23.0"], "medspacy": ["medspacy==1.3.1", "numpy<2"], "clinlp": ["clinlp==0.10.0"]}
PEER_TERMS = 50
ROOT = Path(__file__).parents[1]


def peer_python(folder: Path, peer: str) -> Path:
    python = folder / peer / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(folder / peer, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PEERS[peer]], check=True)
    return python


def commonest_terms(notes: pl.DataFrame, language: str) -> list[str]:
    mentions = find_mentions(notes, load_rules(language)).join(notes, on="note_id")
    words = pl.col("text").str.slice("start", pl.col("end") - pl.col("start")).str.to_lowercase()
    counts = mentions.select(words).to_series().value_counts().sort(["count", "text"], descending=True)
    return counts["text"].head(PEER_TERMS).to_list()


def time_annotate(source: Path, language: str, threads: int) -> float:
    folder = source.parent
    command = [sys.executable, ROOT / "cli.py", "--home", folder / "none", "annotate", source, "--language", language]
    environment = os.environ | {"POLARS_MAX_THREADS": str(threads)}
    started = time.perf_counter()
    subprocess.run([*command, "--output", folder / "out.parquet"], check=True, capture_output=True, env=environment)
    return time.perf_counter() - started


def time_peer(python: Path, peer: str, task: Path) -> float:
    command = [python, ROOT / "benchmarks" / "peers.py", peer, task]
    result = json.loads(subprocess.run(command, check=True, capture_output=True).stdout.splitlines()[-1])
    if not result["mentions"]:
        raise click.ClickException(f"{peer} found no term, so its time means nothing.")
    return result["notes_a_second"]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("environments", metavar="PEERS", type=click.Path(path_type=Path))
@click.option("--notes", "count", default=20_000)
@click.option("--peer-notes", default=100)
@click.option("--language", "languages", multiple=True, default=LANGUAGES)
@click.option("--peer", "peers", multiple=True, default=list(PEERS))
def main(data: Path, environments: Path, count: int, peer_notes: int, languages: list[str], peers: list[str]) -> None:
    cores = pl.thread_pool_size()
    for language in languages:
        notes = long_notes(data, language, count)
        with tempfile.TemporaryDirectory() as scratch:
            source, short, task = (Path(scratch) / name for name in ("notes.parquet", "short.parquet", "task.json"))
            notes.write_parquet(source, row_group_size=1000)
            notes.head(1).with_columns(pl.col("text").str.head(500)).write_parquet(short)
            sample = notes.head(peer_notes)
            terms = commonest_terms(sample, language)
            task.write_text(json.dumps({"texts": sample["text"].to_list(), "terms": terms}), encoding="utf-8")
            rate, alone = (count / time_annotate(source, language, threads) for threads in (cores, 1))
            click.echo(f"{language} afqi: {rate:,.0f} notes/s on {cores} cores, {alone:,.0f} on one thread")
            click.echo(f"{language} afqi: one short note in {time_annotate(short, language, cores):.2f} s")
            for peer in peers:
                theirs = time_peer(peer_python(environments, peer), peer, task)
                ratios = f"{rate / cores / theirs:.0f}x for each of its cores, {alone / theirs:.0f}x on one thread"
                click.echo(f"{language} {peer}: {theirs:.1f} notes/s; afqi does {ratios}")


if __name__ == "__main__":
    main()
