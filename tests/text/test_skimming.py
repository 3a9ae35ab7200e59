"""A skim never passes over what a full reading would publish for a stay without AF."""

from pathlib import Path

import polars as pl
import pytest

from etl.text.reader import read_notes
from etl.text.rules import load_rules
from etl.text.skimming import skim_notes

LETTERS = Path(__file__).parents[2] / "benchmarks" / "tuning_letters"
CALM = "The patient rested all day in the garden, and she felt well.\n" * 40
CASES = {
    "Known hypertension.": (False, False),
    "No atrial fibrillation.": (False, False),
    "Her mother had atrial fibrillation.": (False, False),
    "Her father died at 60.": (False, False),
    "Paroxysmal A-fib.": (True, True),
    "Possible atrial\nflutter.": (True, True),
    "No further episodes of AF since the ablation.": (True, True),
    "CHA₂DS₂-VASc 4.": (True, True),
    "The patient died at noon.": (True, True),
    "The patient was pleased.": (False, False),
    "The patient was pronounced dead.": (True, True),
    f"Family history:\nDiabetes.\n\nHospital course:\n{CALM}Atrial fibrillation.": (True, True),
    "De patiënte werd opgenomen met een val, en zij is niet gekend met voorkamerfibrillatie.": (True, True),
}


def skim(texts, language="en"):
    notes = pl.DataFrame({"text": texts}).with_row_index("note_id").cast({"note_id": pl.String})
    return notes.join(skim_notes(notes, load_rules(language)), on="note_id", maintain_order="left")


def test_only_a_denial_or_someone_elses_af_is_passed_over():
    skims = skim([f"{CALM}{sentence}\n{CALM}" for sentence in CASES])
    assert dict(zip(CASES, skims.select("has_sign", "needs_reading").rows(), strict=True)) == CASES


def test_a_letter_that_may_be_set_aside_is_read_but_is_no_sign():
    german = "Der Patient wurde mit einer Pneumonie aufgenommen und ist nicht mehr krank.\n" * 40
    skims = skim(["", "Discharge summary", "History:\n\nPlan:\n\n" * 200, german])
    assert skims.select("has_sign", "needs_reading").unique().rows() == [(False, True)]


@pytest.mark.parametrize(
    ("name", "language"), [("dutch", "nl"), ("english", "en"), ("french", "fr"), ("spanish", "es")]
)
def test_skimmed_letters_hold_nothing_that_is_published(monkeypatch, name, language):
    monkeypatch.setattr("etl.text.skimming.SHORTEST", 0)
    monkeypatch.setattr("etl.text.skimming.MOST_SKIMMED", 2)
    texts = pl.concat(pl.read_ndjson(path, schema={"text": pl.String}) for path in LETTERS.glob(f"{name}_?.jsonl"))
    passed_over = skim(texts["text"], language).remove("needs_reading")
    read = read_notes(passed_over, load_rules(language)).notes
    assert read.height > 10
    said = pl.any_horizontal("af", "af_uncertain", "died", pl.col("score_min", "set_aside").is_not_null())
    assert read.filter(said).is_empty()
