"""The patients that the wording was mended on keep their labels."""

from pathlib import Path

import polars as pl
import pytest
from polars import col

from etl.studies.progression.definitions import study_rules
from etl.studies.progression.letters import StudyReader
from etl.studies.progression.timeline import make_timeline, silver_labels
from etl.text.rules import load_rules

SETS = Path(__file__).parents[2] / "benchmarks" / "study_sets" / "tuning"


@pytest.mark.parametrize("language", ["en", "nl", "es", "fr"])
def test_silver_labels(language):
    patients = pl.concat(map(pl.read_ndjson, sorted(SETS.glob("progression_*.jsonl")))).filter(language=language)
    patients = patients.with_columns(patient_id="id", onset_on=col("onset_date").str.to_date())
    written = col("date").str.to_date()
    letters = (
        patients.explode("letters")
        .unnest("letters")
        .select(
            *("text", "patient_id", "onset_on"),
            **dict.fromkeys(["note_id", "stay_id", "text_hash", "part"], pl.format("{}/{}", "id", "date")),
            **dict.fromkeys(["written_on", "visit_on"], written),
            **dict.fromkeys(["af_coded", "at_onset"], False),
            af_reviewed=pl.lit(None, pl.Boolean),
            day=(written - col("onset_on")).dt.total_days().cast(pl.Int32),
        )
    )
    _, rhythms = StudyReader(study_rules(load_rules(language)), lambda rows: rows).read(letters, [])
    silver = silver_labels(patients, make_timeline(letters, rhythms))["silver"].fill_null(-1)
    assert patients.height > 20
    assert patients.filter(col("label") != silver)["id"].to_list() == []
