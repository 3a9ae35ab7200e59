"""Long, distinct notes for timing, assembled from the labelled notes in a data folder."""

import json
import random
from pathlib import Path

import polars as pl

NOTE_LENGTH = 10_500


def labelled_texts(folder: Path, language: str) -> list[str]:
    lines = (line for file in sorted(folder.glob("notes/*.jsonl")) for line in file.read_bytes().splitlines())
    return [case["text"] for case in map(json.loads, lines) if case["language"] == language]


def long_notes(folder: Path, language: str, count: int) -> pl.DataFrame:
    """Each is a random series of whole texts, cut at the length."""
    texts, chance, notes = labelled_texts(folder, language), random.Random(0), []
    for number in range(count):
        note = f"{number}\n"
        while len(note) < NOTE_LENGTH:
            note += chance.choice(texts) + "\n\n"
        notes.append(note[:NOTE_LENGTH])
    return pl.DataFrame({"note_id": list(map(str, range(count))), "text": notes})
