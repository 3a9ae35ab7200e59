"""Time every command, as a whole process, on a small and a large fictional hospital. Prints a Markdown table.

python -m benchmarks.commands [--stays 500 --stays 20000]
python -m benchmarks.commands --stays 200000 --letter-length 1500
"""

import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.processes import Cost, time_afqi
from etl.synthetic.hospital import make_hospital
from etl.synthetic.writers import write_export

COMMANDS = (
    "--help",
    "init",
    "annotate {letters} --language nl --output {out}/notes.parquet",
    "build-cohort --source jessa --input {letters}",
    "run",
    "status",
    "changes",
    "schedule",
    "report",
    "export indicators --output {out}/indicators.xlsx",
    "export coding-audit --output {out}/audit.xlsx",
    "export care-gaps --output {out}/gaps.xlsx",
    "export note-nlp --output {out}/note_nlp.parquet",
    "review audit --size 50",
    "train af",
    "train af_type",
    "evaluate af",
    "predict af {letters} --output {out}/labels.csv",
    "explain af --sample 5",
    "compare af",
    "promote af --force",
    "screen af_trial",
    "progression",
    "forget --source jessa --patient {patient}",
)


def write_letters(stays: int, seed: int, length: int, path: Path) -> str:
    """Returns a patient's id."""
    hospital = make_hospital(stays, "nl", seed, length)
    write_export(hospital, path)
    return hospital.letters["patient_id"][0]


def time_all(stays: int, seed: int, length: int) -> Iterator[tuple[str, Cost]]:
    with tempfile.TemporaryDirectory() as name:
        out, letters = Path(name), Path(name) / "letters.csv"
        given = {"out": out, "letters": letters, "patient": write_letters(stays, seed, length, letters)}
        for command in COMMANDS:
            words = (word.format(**given) for word in shlex.split(command))
            yield command.split(" {")[0].split(" --")[0], time_afqi(out / "home", *words)


@click.command(help=__doc__)
@click.option("--stays", "sizes", type=int, multiple=True, default=[500, 20_000])
@click.option("--seed", default=2027)
@click.option("--letter-length", "length", default=6000)
def main(sizes: list[int], seed: int, length: int) -> None:
    click.echo("| Stays | Command | Seconds | Of CPU | GB |\n|---|---|---|---|---|")
    for stays in sizes:
        for name, cost in time_all(stays, seed, length):
            click.echo(f"| {stays:,} | `{name}` | {cost.seconds:.1f} | {cost.cpu_seconds:.1f} | {cost.gigabytes:.2f} |")


if __name__ == "__main__":
    main()
