"""A forgotten patient is gone, and stays gone."""

import hashlib
import json
import shutil

import duckdb
import polars as pl
import pytest

from etl.store.reviews import Decision, Reviews
from etl.workspace import Workspace
from models.seen import hashed
from tests.night.traces import MARKER, holding
from tests.support import by_stay, configure, configure_export, letters, published, write_rows, write_tiny_mimic

FORGET = ("forget", "--source", "jessa", "--patient", "heron")
HERON = {"note_id": "7", "patient_id": "heron", "stay_id": "70", "text": f"VKF, {MARKER}."}
OTHERS = [row | {"patient_id": f"p{at}", "stay_id": f"s{at}"} for at, row in enumerate(letters(20))]


@pytest.fixture(scope="module")
def before_erasure(tmp_path_factory, afqi_at):
    home = tmp_path_factory.mktemp("erasure") / "home"
    configure_export(home, "../a.csv", "max_age_days = 0\n")
    write_rows(home.parent / "a.csv", [*OTHERS, HERON])
    Reviews(Workspace(home)).decide(Decision("jessa", "70", "heron", "af", "true", "", "reviewer"))
    afqi_at(home, "run")
    return home


@pytest.fixture
def loaded(before_erasure, home):
    """Its export counts as unchanged."""
    shutil.copytree(before_erasure, home)
    (home.parent / "a.csv").symlink_to(before_erasure.parent / "a.csv")
    return home


def deliver(home, *rows):
    (home.parent / "a.csv").unlink()
    write_rows(home.parent / "a.csv", [*OTHERS, *rows])


@pytest.mark.parametrize("command", [("run",), ("screen", "af_trial")])
def test_a_restored_backup_does_not_bring_the_patient_back(afqi, loaded, before_erasure, command):
    afqi(*FORGET)
    shutil.copytree(before_erasure, loaded, dirs_exist_ok=True)
    assert holding(loaded, MARKER)
    afqi(*command)
    assert "heron" not in published(loaded, "cohort")["patient_id"]
    afqi("run")
    assert holding(loaded, MARKER) == holding(loaded, "heron") == set()


def test_single_files_restored_or_lost(afqi, loaded, before_erasure):
    afqi(*FORGET)
    shutil.copy(before_erasure / "reviews.sqlite", loaded)
    shutil.copytree(before_erasure / "published", loaded / "published", dirs_exist_ok=True)
    (loaded / "forgotten.txt").unlink()
    afqi("run", "--reload")
    assert holding(loaded, MARKER) == holding(loaded, "heron") == set()
    (loaded / "secret.key").unlink()
    assert "Restore it from a backup" in afqi("run", exit_code=1).stderr


def test_any_table_with_an_id_is_reached(afqi, loaded):
    with duckdb.connect(loaded / "warehouse.duckdb") as con:
        con.execute("CREATE TABLE state.by_stay AS SELECT 'jessa' AS source, unnest(['70', 's1']) AS stay_id")
        con.execute("CREATE TABLE state.other AS SELECT unnest(['jessa', 'mimic']) AS source, 'heron' AS patient_id")
    afqi(*FORGET)
    with duckdb.connect(loaded / "warehouse.duckdb") as con:
        assert con.sql("FROM state.by_stay UNION ALL FROM state.other").fetchall() == [
            ("jessa", "s1"),
            ("mimic", "heron"),
        ]


def test_reused_ids_are_another_patient_and_a_new_number_is_not(afqi, loaded):
    afqi(*FORGET)
    addendum = {"note_id": "8", "stay_id": "70", "text": "Afspraak."}
    deliver(loaded, HERON | {"patient_id": "wren", "text": "Pneumonie."}, addendum)
    afqi("run")
    assert by_stay(loaded, "cohort", "patient_id")["70"] == "wren" and published(loaded, "runs")["notes"][-1] == 22
    deliver(loaded, HERON | {"patient_id": "renumbered"})
    afqi("run")
    assert holding(loaded, MARKER) == holding(loaded, "renumbered") == set()


def test_an_unknown_id_is_refused_unless_it_is_meant(afqi, loaded):
    assert "nothing was erased" in afqi(*FORGET[:-1], "wren", exit_code=1).stderr
    assert not (loaded / "forgotten.txt").exists()
    afqi(*FORGET[:-1], "wren", "--in-advance")
    afqi(*FORGET[:-1], "wren")
    deliver(loaded, HERON, {"note_id": "9", "patient_id": "wren", "stay_id": "90", "text": "VKF."})
    afqi("run")
    assert holding(loaded, "wren") == set()


def test_an_earlier_publish_folder_is_cleared_of_afqis_files_only(afqi, loaded, tmp_path):
    for folder in (tmp_path / "first", tmp_path / "second"):
        configure_export(loaded, "../a.csv", f"max_age_days = 0\n[publish]\nfolder = '{folder}'")
        afqi("run")
    mine = [folder / "mine.parquet" for folder in (loaded / "published", tmp_path / "first", tmp_path / "second")]
    for path in mine:
        pl.DataFrame({"a": [1]}).write_parquet(path)
    assert str(tmp_path / "first") in afqi(*FORGET).stdout
    assert all(path.exists() and not holding(path.parent, "heron") for path in mine)


def test_the_hashes_cannot_be_undone_without_the_key(afqi, loaded):
    afqi(*FORGET)
    assert hashlib.sha256(b"jessa/patient_id/heron").hexdigest() not in (loaded / "forgotten.txt").read_text()


def test_forget_erases_a_patient_everywhere_and_for_good(afqi, home, tmp_path):
    others = [row | {"patient_id": row["note_id"], "stay_id": row["note_id"], "af_label": 1} for row in letters(20)]
    others += [{"note_id": f"x{at}", "text": f"Pneumonie {at}.", "af_label": 0} for at in range(20)]
    own = {"note_id": "heron-1", "patient_id": "heron", "stay_id": "heron-stay", "af_label": 1}
    addendum = {"note_id": "heron-2", "stay_id": "heron-stay", "text": f"Afspraak {MARKER}."}
    configure_export(home, write_rows(tmp_path / "a.csv", [*others, own | {"text": f"Eerst {MARKER}, VKF."}, addendum]))
    afqi("run")
    write_rows(tmp_path / "a.csv", [*others, own | {"text": f"Verbeterd {MARKER}, VKF."}, addendum])
    Reviews(Workspace(home)).decide(Decision("jessa", "heron-stay", "heron", "af", "true", "", "reviewer"))
    afqi("run")
    afqi("screen", "n2c2")
    assert holding(home, MARKER) and len(holding(home, "heron")) > 5

    assert "Erased 1 stay of" in afqi("forget", "--source", "jessa", "--patient", "heron").stdout
    assert holding(home, MARKER) == holding(home, "heron") == set()
    (home / "warehouse.duckdb").unlink()
    write_rows(
        tmp_path / "a.csv", [*others, addendum | {"note_id": "heron-3"}, own | {"stay_id": "heron-new", "text": MARKER}]
    )
    afqi("run")
    assert holding(home, MARKER) == holding(home, "heron") == set()
    assert published(home, "cohort").height == 40


def test_forget_erases_the_name_of_a_text_file(afqi, home, tmp_path):
    (tmp_path / "in").mkdir()
    for name, text in {"heron": "", "other": "VKF."}.items():
        (tmp_path / "in" / f"{name}.txt").write_text(text, encoding="utf-8")
    configure_export(home, tmp_path / "in")
    afqi("run")
    afqi("forget", "--source", "jessa", "--patient", "heron.txt")
    afqi("run")
    assert holding(home, "heron") == set()


def test_forget_in_mimic_names_the_models_that_saw_the_patient(afqi, home, tmp_path):
    stays = [
        {"subject_id": f"heron{at}x", "codes": [("I480" if at % 2 else "I10", 10)]}
        | {"notes": [f"Visit {at} for {'atrial fibrillation' if at % 2 else 'pneumonia'}."]}
        for at in range(80)
    ]
    configure(home, f"[sources.mimic]\ninput = '{write_tiny_mimic(tmp_path / 'in', stays)}'")
    afqi("run")
    afqi("train", "af", "--name", "ours", "--model", "tfidf+logistic")
    assert "ours" in afqi("forget", "--source", "mimic", "--patient", "heron1x").stdout
    seen = json.loads((home / "trained" / "ours" / "seen.json").read_text(encoding="utf-8"))
    assert hashed(pl.Series(["heron1x"]))[0] not in seen["patients"]["mimic"]
    afqi("run", "--reload")
    assert holding(home, "heron1x") == set() != holding(home, "heron2x")
