"""The rules were tuned on these sets. The floors guard against a change that breaks what works, and prove no more."""

from pathlib import Path

import pytest

from benchmarks.reading_accuracy import score_file

OWN_SETS = Path(__file__).parents[2] / "benchmarks" / "reading_sets"
FLOORS = {"af": 0.97, "absent": 0.95, "score": 0.95}
ANY_FLOOR = 0.87
ENOUGH_CASES = 6


@pytest.fixture(params=["own", "public"])
def sets(request):
    return OWN_SETS if request.param == "own" else request.getfixturevalue("shared_data")


def test_no_field_falls_below_its_floor(sets):
    figures = {
        (file.stem, field): found for file in sets.glob("*/*.jsonl") for field, found in score_file(file).items()
    }
    judged = {key: value for key, (value, count) in figures.items() if count >= ENOUGH_CASES}
    assert len(judged) > 20
    assert {key: value for key, value in judged.items() if value < FLOORS.get(key[1], ANY_FLOOR)} == {}
