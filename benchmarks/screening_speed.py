"""Time `screen n2c2` beside `annotate` on the same made-up notes, each as a whole process.

    python -m benchmarks.screening_speed FOLDER --notes 100000

FOLDER gets the notes as a table, as n2c2 files and as a workspace. A later call uses them again.
"""

import subprocess
import sys
import time
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

import click

from benchmarks.make_hospital import NOTE_LENGTH, parts
from etl.synthetic.hospital import make_hospital
from etl.synthetic.writers import export_table

CLI = Path(__file__).parents[1] / "cli.py"


def seconds(folder: Path, *arguments: str) -> float:
    start = time.perf_counter()
    command = [sys.executable, str(CLI), "--home", "home", *arguments]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def prepare(folder: Path, notes: int, length: int) -> None:
    for name in ("table", "xml"):
        (folder / name).mkdir(parents=True)
    for first, size in parts(notes):
        letters = export_table(make_hospital(size, "en", 1, length, without_letter=0, tidy=True, first_id=first))
        letters.write_parquet(folder / "table" / f"{first}.parquet")
        for (patient,), own in letters.group_by("patient_id"):
            root = Element("PatientMatching")
            dated = own.select("discharge_date", "text").iter_rows()
            SubElement(root, "TEXT").text = "".join(f"Record date: {day}\n\n{text}\n" for day, text in dated)
            ElementTree(root).write(folder / "xml" / f"{patient}.xml", encoding="utf-8")
    seconds(folder, "build-cohort", "--source", "notes", "--language", "en", "--input", "table")


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--notes", type=click.IntRange(100), default=100_000, show_default=True)
@click.option("--length", type=click.IntRange(1000), default=NOTE_LENGTH, show_default=True, help="In characters.")
def main(folder: Path, notes: int, length: int) -> None:
    folder = folder / f"{notes}x{length}"
    if not folder.exists():
        prepare(folder, notes, length)
    times = {
        "annotate": seconds(folder, "annotate", "table", "--language", "en", "--output", "findings.parquet"),
        "screen, warehouse": seconds(folder, "screen", "n2c2"),
        "screen, n2c2 files": seconds(folder, "screen", "n2c2", "--input", "xml", "--output", "answers.parquet"),
    }
    for name, taken in times.items():
        click.echo(f"{name:20} {taken:6.1f} s  {taken / times['annotate']:.2f} times annotate")


if __name__ == "__main__":
    main()
