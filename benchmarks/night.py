"""Time whole nights beside the bare cost of reading their files: DuckDB converting them to Parquet.

    python -m benchmarks.night FOLDER

FOLDER is what benchmarks.make_hospital wrote. It needs as much free disk again, for a temporary workspace.
"""

import os
import shutil
import tempfile
import time
from pathlib import Path

import click
import duckdb

from benchmarks.processes import time_afqi


def floor_seconds(files: list[Path], scratch: Path) -> float:
    started = time.perf_counter()
    with duckdb.connect() as con:
        con.execute("SET enable_progress_bar = false")
        for file in files:
            # The parallel reader rejects some valid files of multi-line notes.
            has_notes = file.name.startswith(("discharge", "letters"))
            rows = con.read_csv(str(file), parallel=not has_notes, all_varchar=True, quotechar='"', escapechar='"')
            rows.to_parquet(str(scratch / "floor.parquet"))
    return time.perf_counter() - started


def first_nights(name: str, folder: Path, scratch: Path) -> float:
    home = scratch / f"{name}-home"
    home.mkdir()
    (home / "afqi.toml").write_text(f"[sources.{name}]\ninput = '{folder}'\nmax_age_days = 0\n", encoding="utf-8")
    floor = floor_seconds(sorted(folder.rglob("*.csv*")), scratch)
    first = time_afqi(home, "run")
    click.echo(f"{name}: floor {floor:.1f} s; first night {first}: {first.seconds / floor:.2f} times the floor")
    quiet = time_afqi(home, "run")
    click.echo(f"{name}: nothing new {quiet}: {quiet.seconds / first.seconds:.1%} of the first")
    return first.seconds


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--source", "sources", type=click.Choice(["mimic", "jessa"]), multiple=True, default=["mimic", "jessa"])
def main(folder: Path, sources: list[str]) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as name:
        scratch = Path(name)
        if "mimic" in sources:
            first_nights("mimic", folder / "mimic", scratch)
        if "jessa" in sources:
            export = shutil.copytree(folder / "dutch", scratch / "dutch", copy_function=os.link)
            first = first_nights("jessa", export, scratch)
            shutil.copy(folder / "dutch-more.csv", export)
            more = time_afqi(scratch / "jessa-home", "run")
            click.echo(f"jessa: 1% more letters {more}: {more.seconds / first:.1%} of the first")


if __name__ == "__main__":
    main()
