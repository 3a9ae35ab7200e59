"""Whether a year of nights leaves a larger workspace than one fresh run on the same files.

    python -m benchmarks.year [--nights 365]

Each night brings a file of new letters, and corrects a few of the night before.
"""

import tempfile
from pathlib import Path

import click
import polars as pl

from etl.progress import track
from etl.synthetic.hospital import make_hospital
from etl.synthetic.writers import export_table
from etl.workspace import Workspace
from jobs.night import Options, run_night

CORRECTIONS = 3


def night(home: Path) -> None:
    home.mkdir(exist_ok=True)
    (home / "afqi.toml").write_text("[sources.jessa]\ninput = '../export'\n", encoding="utf-8")
    list(run_night(Workspace(home), Options()))


def sizes(home: Path) -> str:
    def megabytes(pattern: str) -> float:
        return sum(path.stat().st_size for path in home.glob(pattern) if path.is_file()) / 1e6

    patterns = {"warehouse": "warehouse.*", "notes": "notes/*/*", "all": "**/*"}
    return ", ".join(f"{name} {megabytes(pattern):.1f} MB" for name, pattern in patterns.items())


@click.command(help=__doc__)
@click.option("--nights", default=365)
@click.option("--letters", default=35, help="A night.")
def main(nights: int, letters: int) -> None:
    table = export_table(make_hospital(nights * letters, "nl", seed=4, note_length=6000, without_letter=0, tidy=True))
    with tempfile.TemporaryDirectory() as name:
        scratch, corrected = Path(name), table.clear()
        (scratch / "export").mkdir()
        for number, batch in enumerate(track(table.sort("discharge_date").iter_slices(letters), "nights", nights)):
            pl.concat([corrected, batch]).write_csv(scratch / "export" / f"{number:03}.csv")
            corrected = batch.head(CORRECTIONS).with_columns(pl.col("text") + "\nVerbeterd.")
            night(scratch / "nightly")
        night(scratch / "fresh")
        click.echo(f"after {nights} nights: {sizes(scratch / 'nightly')}\none fresh run: {sizes(scratch / 'fresh')}")


if __name__ == "__main__":
    main()
