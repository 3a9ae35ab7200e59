import shutil

import polars as pl
import pytest

from etl.synthetic.hospital import make_hospital
from etl.synthetic.writers import export_table
from models.evaluation import metrics
from models.learners import boosting, columns, forest


@pytest.fixture(autouse=True, scope="module")
def small_effort():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(metrics, "RESAMPLES", 30)
        patch.setattr(forest, "TREES", 15)
        patch.setattr(columns, "MOST_COLUMNS", 60)
        patch.setitem(boosting.DEFAULTS, "n_estimators", 30)
        yield


@pytest.fixture(scope="session")
def notes():
    """Sixty English notes of thirty patients. Only the word "zebra" tells the coat."""
    words = ["knee", "cough", "fever", "rash", "walking", "tired", "sleep"]
    return pl.DataFrame(
        {
            "note_id": f"n{row}",
            "patient_id": f"patient{row // 2}",
            "text": f"Visit {row} for {words[row % 7]} and {words[row % 5]}. Saw a {'horse' if row % 3 else 'zebra'}.",
            "coat": "striped" if row % 3 == 0 else "plain",
            "department": "Cardiology" if row < 40 else "Surgery",
            "discharge_date": f"{2020 + row // 20}-03-{row % 20 + 1:02}",
        }
        for row in range(60)
    )


@pytest.fixture
def saved(tmp_path):
    def save(frame, name="notes.csv", **dialect):
        frame.write_csv(tmp_path / name, **dialect)
        return tmp_path / name

    return save


@pytest.fixture
def train_coat(afqi, saved, notes):
    def train(*arguments, table=notes, **expected):
        return afqi("train", "coat", "--data", saved(table), "--language", "en", *arguments, **expected)

    return train


@pytest.fixture(scope="session")
def loaded_home(afqi_at, tmp_path_factory):
    """A hospital that writes AF in a word of its own, which the rules cannot know and a model can learn."""
    folder = tmp_path_factory.mktemp("hospital")
    export = export_table(make_hospital(330, "nl", seed=3, without_letter=0))
    has_af = pl.col("icd_codes").str.contains("I48").fill_null(False)
    own_word = pl.when(has_af).then(pl.lit("\nBekend met hartgefladder.")).otherwise(pl.lit("\nVerder geen klachten."))
    text = pl.col("text").str.replace_all(r"(?i)\bVKF\b|voorkamerfibrillatie", "klachten") + own_word
    export.with_columns(text=text).write_csv(folder / "export.csv")
    afqi_at(folder / "home", "build-cohort", "--source", "jessa", "--input", folder / "export.csv")
    return folder / "home"


@pytest.fixture
def hospital(loaded_home, home):
    return shutil.copytree(loaded_home, home)
