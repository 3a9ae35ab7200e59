"""Long, distinct notes for timing, assembled from labelled texts.

English and Spanish ones come from a data folder of real cases, most of them without AF. Dutch and French ones come from
the project's own discharge letters, which are dense with findings.
"""

import json
import random
from pathlib import Path

import polars as pl

NOTE_LENGTH = 10_500
DENSE_LANGUAGES = ("nl", "fr")
OWN_LETTERS = Path(__file__).with_name("tuning_letters")


def labelled_texts(data: Path, language: str) -> list[str]:
    folder = OWN_LETTERS if language in DENSE_LANGUAGES else data / "notes"
    lines = (line for file in sorted(folder.glob("*.jsonl")) for line in file.read_bytes().splitlines())
    return [case["text"] for case in map(json.loads, lines) if case["language"] == language]


def long_notes(data: Path, language: str, count: int) -> pl.DataFrame:
    """Each is a random series of whole texts, cut at the length."""
    texts, chance, notes = labelled_texts(data, language), random.Random(0), []
    for number in range(count):
        note = f"{number}\n"
        while len(note) < NOTE_LENGTH:
            note += chance.choice(texts) + "\n\n"
        notes.append(note[:NOTE_LENGTH])
    return pl.DataFrame({"note_id": list(map(str, range(count))), "text": notes})
