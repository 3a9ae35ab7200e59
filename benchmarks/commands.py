"""Time every command, as a whole process, on a small and a large fictional hospital. Prints a Markdown table.

python -m benchmarks.commands [--stays 500 --stays 20000 --stays 200000]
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


def time_all(stays: int, seed: int, length: int) -> Iterator[Cost]:
    with tempfile.TemporaryDirectory() as name:
        out, hospital = Path(name), make_hospital(stays, "nl", seed, length)
        write_export(hospital, out / "letters.csv")
        given = {"out": out, "letters": out / "letters.csv", "patient": hospital.letters["patient_id"][0]}
        for command in COMMANDS:
            yield time_afqi(out / "home", *(word.format(**given) for word in shlex.split(command)))


@click.command(help=__doc__)
@click.option("--stays", "sizes", type=int, multiple=True, default=[500, 20_000])
@click.option("--seed", default=2027)
@click.option("--letter-length", "length", default=6000)
def main(sizes: list[int], seed: int, length: int) -> None:
    click.echo(
        "| Command | " + " | ".join(f"{stays:,} stays" for stays in sizes) + " |\n" + "|---" * (len(sizes) + 1) + "|"
    )
    for command, *costs in zip(COMMANDS, *(time_all(stays, seed, length) for stays in sizes), strict=True):
        name = command.split(" {")[0].split(" --")[0]
        click.echo(f"| `{name}` | " + " | ".join(map(str, costs)) + " |")


if __name__ == "__main__":
    main()
