"""Which patients and texts a model was trained on. They are kept as hashes, so that no id is stored."""

import hashlib
import string
from pathlib import Path

import polars as pl

from models.store import read_json, write_json

SEEN = "seen.json"
ANY_SOURCE = ""  # The source of examples from a file, whose patients may be those of any source.
WHITESPACE = string.whitespace.encode()


def hashed(values: pl.Series) -> pl.Series:
    """Texts that differ only in spacing count as the same."""

    def one(value: str) -> int:
        return int.from_bytes(hashlib.sha256(value.encode().translate(None, WHITESPACE)).digest()[:8], signed=True)

    return pl.Series([None if value is None else one(value) for value in values], dtype=pl.Int64)


def save_seen(examples: pl.DataFrame, folder: Path) -> None:
    patients = {
        source: hashed(rows["patient_id"].drop_nulls().unique()).sort().to_list()
        for (source,), rows in examples.select("source", "patient_id")
        .sort("source")
        .group_by("source", maintain_order=True)
    }
    write_json(folder / SEEN, {"patients": patients, "texts": examples["text_key"].unique().sort().to_list()})


def saw_patient(folder: Path, patients: pl.DataFrame) -> pl.Series:
    """For rows of `source` and `patient_id`."""
    keys = hashed(patients["patient_id"])
    seen = pl.repeat(False, len(patients), eager=True)
    for source, known in read_json(folder / SEEN)["patients"].items():
        same_source = patients["source"].is_in([source, ANY_SOURCE]) | (source == ANY_SOURCE)
        seen |= same_source & keys.is_in(known).fill_null(False)
    return seen


def unseen(examples: pl.DataFrame, folder: Path) -> pl.DataFrame:
    """The groups in which a model has seen neither a patient nor a text."""
    seen = saw_patient(folder, examples) | examples["text_key"].is_in(read_json(folder / SEEN)["texts"])
    return examples.filter(~pl.col("group").is_in(examples["group"].filter(seen).to_list()))
