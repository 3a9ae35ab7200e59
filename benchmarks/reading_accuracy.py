"""Score the reader on labelled notes and sentences.

    python -m benchmarks.reading_accuracy DATA [--half tuning|held-out]

DATA holds notes/*.jsonl and context/*.jsonl: `language`, `id`, `text` and `expect`, and for a sentence the `start` and
`end` of its AF mention. A yes/no field gets an F1; any other its exact agreement, where either side gives a value.
"""

import hashlib
import json
from collections import defaultdict
from pathlib import Path

import click
import polars as pl

from etl.text.reader import read_notes
from etl.text.rules import load_rules


def half_of(case: dict) -> str:
    return ("tuning", "held-out")[hashlib.sha256(str(case["id"]).encode()).digest()[0] % 2]


def answers(cases: list[dict]) -> list[dict]:
    notes = pl.DataFrame({"note_id": list(map(str, range(len(cases)))), "text": [case["text"] for case in cases]})
    reading = read_notes(notes, load_rules(cases[0]["language"]))
    if "start" not in cases[0]:
        return reading.notes.to_dicts()
    found = reading.mentions.filter(concept="af").rows_by_key("note_id", named=True)
    return [context(case, found.get(str(number), [])) for number, case in enumerate(cases)]


def context(case: dict, mentions: list[dict]) -> dict:
    for mention in mentions:
        if mention["start"] < case["end"] and case["start"] < mention["end"]:
            presence, own = mention["presence"], mention["subject"] == "patient"
            return {name: presence == name for name in ("absent", "uncertain")} | {
                "affirmed": presence == "present" and own
            }
    return {name: not value for name, value in case["expect"].items()}


def figure(pairs: list[tuple]) -> tuple[float, int]:
    """With the number of true cases, or of given values."""
    if all(isinstance(wanted, bool) for wanted, _ in pairs):
        right, count = 2 * sum(wanted and given for wanted, given in pairs), sum(wanted for wanted, _ in pairs)
    else:
        right = sum(wanted == given for wanted, given in pairs if wanted is not None)
        count = sum(wanted is not None for wanted, _ in pairs)
    wrong = sum(wanted != given for wanted, given in pairs)
    return right / (right + wrong) if right + wrong else 1.0, count


def with_score(fields: dict) -> dict:
    """The two bounds as one field."""
    rest = {name: value for name, value in fields.items() if not name.startswith("score_")}
    if "score_min" not in fields:
        return rest
    return rest | {"score": None if fields["score_min"] is None else (fields["score_min"], fields["score_max"])}


def score_file(file: Path, half: str | None = None) -> dict[str, tuple[float, int]]:
    cases = [case for case in map(json.loads, file.read_bytes().splitlines()) if half in (None, half_of(case))]
    pairs = defaultdict(list)
    for case, given in zip(cases, map(with_score, answers(cases)), strict=True):
        for field, wanted in with_score(case["expect"]).items():
            pairs[field].append((wanted, given[field]))
    return {field: figure(each) for field, each in pairs.items()}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--half", type=click.Choice(["tuning", "held-out"]))
def main(data: Path, half: str | None) -> None:
    for file in sorted(data.glob("*/*.jsonl")):
        figures = (f"{field} {value:.3f} ({count})" for field, (value, count) in score_file(file, half).items())
        click.echo(f"{file.stem}: {', '.join(figures)}")


if __name__ == "__main__":
    main()
