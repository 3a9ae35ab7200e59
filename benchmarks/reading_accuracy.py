"""Score the reader on labelled notes and sentences.

    python -m benchmarks.reading_accuracy DATA

DATA holds notes/*.jsonl and context/*.jsonl: `language`, `id`, `text` and `expect`, and for a sentence the `start` and
`end` of its AF mention. A yes/no field gets an F1; any other its exact agreement, where either side gives a value.
Numbers may differ by 2%. Of the notes that are labelled in full, `whole` is the share with every field right, `flagged`
the share with `needs_review`, and `caught` the share of wrong ones that are flagged.
"""

import json
import math
from collections import defaultdict
from pathlib import Path

import click
import polars as pl

from etl.text.reader import read_notes
from etl.text.rules import load_rules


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


def agrees(wanted: object, given: object) -> bool:
    if isinstance(given, float) and isinstance(wanted, int | float):
        return math.isclose(wanted, given, rel_tol=0.02)
    return wanted == (bool(given) if isinstance(wanted, bool) else given)


def share(answers: list[bool]) -> tuple[float, int]:
    return sum(answers) / len(answers) if answers else 1.0, len(answers)


def figure(pairs: list[tuple]) -> tuple[float, int]:
    """With the number of true cases, or of given values."""
    if all(isinstance(wanted, bool) for wanted, _ in pairs):
        right, count = 2 * sum(wanted and bool(given) for wanted, given in pairs), sum(wanted for wanted, _ in pairs)
    else:
        right = sum(agrees(wanted, given) for wanted, given in pairs if wanted is not None)
        count = sum(wanted is not None for wanted, _ in pairs)
    wrong = sum(not agrees(wanted, given) for wanted, given in pairs)
    return right / (right + wrong) if right + wrong else 1.0, count


def with_score(fields: dict) -> dict:
    """The two bounds as one field."""
    rest = {name: value for name, value in fields.items() if not name.startswith("score_")}
    if "score_min" not in fields:
        return rest
    return rest | {"score": None if fields["score_min"] is None else (fields["score_min"], fields["score_max"])}


def judged(file: Path) -> list[tuple[dict, dict]]:
    """What each case wants, and what the reader gives."""
    cases = list(map(json.loads, file.read_bytes().splitlines()))
    return [(with_score(case["expect"]), with_score(given)) for case, given in zip(cases, answers(cases), strict=True)]


def field_figures(cases: list[tuple[dict, dict]]) -> dict[str, tuple[float, int]]:
    pairs = defaultdict(list)
    for wanted, given in cases:
        for field, value in wanted.items():
            pairs[field].append((value, given[field]))
    return {field: figure(each) for field, each in pairs.items()}


def note_figures(cases: list[tuple[dict, dict]]) -> dict[str, tuple[float, int]]:
    notes = [
        (all(agrees(value, given[field]) for field, value in wanted.items()), bool(given["needs_review"]))
        for wanted, given in cases
        if "stroke" in wanted
    ]
    whole, flagged = [right for right, _ in notes], [flag for _, flag in notes]
    caught = [flag for right, flag in notes if not right]
    return {"whole": share(whole), "flagged": share(flagged), "caught": share(caught)} if notes else {}


def score_file(file: Path) -> dict[str, tuple[float, int]]:
    return field_figures(judged(file))


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
def main(data: Path) -> None:
    sets = {file.stem: judged(file) for file in sorted(data.glob("*/*.jsonl"))}
    for name, cases in (sets | {"all": [case for own in sets.values() for case in own]}).items():
        figures = field_figures(cases) | note_figures(cases)
        click.echo(
            f"{name}: " + ", ".join(f"{field} {value:.3f} ({count})" for field, (value, count) in figures.items())
        )


if __name__ == "__main__":
    main()
