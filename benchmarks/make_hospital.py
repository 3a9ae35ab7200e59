"""Write a made-up hospital of the size of MIMIC-IV 3.1, part by part, in little memory.

    python -m benchmarks.make_hospital FOLDER --scale 0.1

FOLDER gets mimic/ (hosp/ and note/), dutch/ (an export, as CSV files) and two dutch-more files (1% more each).
"""

import io
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import date
from pathlib import Path

import click
import polars as pl
from isal import igzip

from etl.progress import track
from etl.synthetic.hospital import Background, make_hospital
from etl.synthetic.mimic import mimic_tables
from etl.synthetic.writers import export_table

STAYS = 546_000
LETTERS = 332_000
NOTE_LENGTH = 10_500
YEARS = (2008, 2022)
ICD10_FROM = date(2015, 10, 1)
# What is left of 6.4 million diagnoses and 20 million prescriptions after those that follow from planted facts.
BACKGROUND_DIAGNOSES = 9.65
BACKGROUND_PRESCRIPTIONS = 36.35
PLANTED_LABS = 0.85
STAYS_IN_PART = 10_000


def parts(total: int) -> Iterator[tuple[int, int]]:
    """The first id and the size of each part."""
    for first in range(0, total, STAYS_IN_PART):
        yield first, min(STAYS_IN_PART, total - first)


def write_mimic(folder: Path, stays: int, labs_a_stay: float) -> Counter[str]:
    background = Background(BACKGROUND_DIAGNOSES, max(labs_a_stay - PLANTED_LABS, 0), BACKGROUND_PRESCRIPTIONS)
    without_letter = 1 - LETTERS / STAYS
    rows: Counter[str] = Counter()
    with ExitStack() as stack:
        files = {}
        for first, size in track(list(parts(stays)), "MIMIC"):
            hospital = make_hospital(
                size,
                "en",
                1,
                NOTE_LENGTH,
                years=YEARS,
                without_letter=without_letter,
                tidy=True,
                background=background,
                first_id=first,
            )
            for name, table in mimic_tables(hospital, ICD10_FROM).items():
                if name not in files:
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    # One gzip stream a file, as in the real download. ISA-L writes it several times faster than zlib.
                    files[name] = stack.enter_context(igzip.open(folder / name, "wb", compresslevel=2))
                text = io.BytesIO()
                table.write_csv(text, include_header=first == 0)
                files[name].write(text.getbuffer())
                rows[f"{folder.name}/{name}"] += table.height
    return rows


def dutch_letters(count: int, first_id: int) -> pl.DataFrame:
    return export_table(make_hospital(count, "nl", 2, NOTE_LENGTH, without_letter=0, tidy=True, first_id=first_id))


def write_dutch(folder: Path, letters: int) -> Counter[str]:
    folder.mkdir(parents=True)
    for number, (first, size) in enumerate(track(list(parts(letters)), "Dutch export"), 1):
        dutch_letters(size, first).write_csv(folder / f"letters-{number:03}.csv")
    more = max(letters // 100, 1)
    for night in (1, 2):
        dutch_letters(more, letters + (night - 1) * more).write_csv(folder.with_name(f"dutch-more-{night}.csv"))
    return Counter({folder.name: letters, "each dutch-more file": more})


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--scale", type=click.FloatRange(0.0001, 10), default=1.0, show_default=True, help="Share of full size.")
@click.option("--labs", type=click.IntRange(0, 400_000_000), default=40_000_000, show_default=True, help="At scale 1.")
@click.option("--only", type=click.Choice(["mimic", "dutch"]))
def main(folder: Path, scale: float, labs: int, only: str | None) -> None:
    if any(folder.glob("*")):
        raise click.UsageError(f"{folder} is not empty. Name a new folder, so that two sizes do not mix.")
    start = time.monotonic()
    rows: Counter[str] = Counter()
    if only != "dutch":
        rows.update(write_mimic(folder / "mimic", round(STAYS * scale), labs / STAYS))
    if only != "mimic":
        rows.update(write_dutch(folder / "dutch", round(LETTERS * scale)))
    for name, count in rows.items():
        click.echo(f"{count:>12,}  {name}")
    click.echo(f"Written in {time.monotonic() - start:.0f} s.")


if __name__ == "__main__":
    main()
