"""Time whole nights beside the bare cost of reading their files: DuckDB converting them to Parquet.

    python -m benchmarks.night FOLDER [--postgres]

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

SCHEMA = "afqi_benchmark"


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
    """Returns the floor."""
    home = scratch / f"{name}-home"
    home.mkdir()
    (home / "afqi.toml").write_text(f"[sources.{name}]\ninput = '{folder}'\nmax_age_days = 0\n", encoding="utf-8")
    floor = floor_seconds(sorted(folder.rglob("*.csv*")), scratch)
    click.echo(f"{name}: floor {floor:.1f} s")
    time_night(home, "first night", floor)
    time_night(home, "nothing new", floor)
    return floor


def time_night(home: Path, what: str, floor: float) -> None:
    cost = time_afqi(home, "run")
    click.echo(f"  {what}: {cost}, {cost.seconds / floor:.2f} times the floor")


def nights_with_postgres(home: Path, more: Path, export: Path, floor: float) -> None:
    from etl.publish.postgres_server import one_transaction

    with (home / "afqi.toml").open("a", encoding="utf-8") as settings:
        settings.write(f"[publish]\npostgres = true\npostgres_schema = '{SCHEMA}'\n")
    try:
        time_night(home, "filling PostgreSQL", floor)
        shutil.copy(more, export)
        time_night(home, "1% more letters, with PostgreSQL", floor)
    finally:
        with one_transaction() as server:
            server.execute(f"DROP SCHEMA IF EXISTS {SCHEMA} CASCADE")


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--postgres", is_flag=True, help=f"Also publish to the server in AFQI_POSTGRES, in the schema {SCHEMA}.")
def main(folder: Path, postgres: bool) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as name:
        scratch = Path(name)
        if (folder / "mimic").exists():
            first_nights("mimic", folder / "mimic", scratch)
        if (folder / "dutch").exists():
            export = shutil.copytree(folder / "dutch", scratch / "dutch", copy_function=os.link)
            floor, home = first_nights("jessa", export, scratch), scratch / "jessa-home"
            shutil.copy(folder / "dutch-more-1.csv", export)
            time_night(home, "1% more letters", floor)
            if postgres:
                nights_with_postgres(home, folder / "dutch-more-2.csv", export, floor)


if __name__ == "__main__":
    main()
