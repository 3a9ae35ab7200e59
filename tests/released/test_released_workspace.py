"""A workspace of format 1 opens whole. make_workspace.py says what is in it."""

import shutil
import tarfile
from pathlib import Path

import polars as pl
import pytest

from etl.store.audits import Audits
from etl.store.reviewers import Reviewers, hash_of
from etl.store.reviews import Reviews
from etl.workspace import Workspace
from models.store import read_json
from tests.support import by_stay, published


@pytest.fixture(scope="module")
def homes(tmp_path_factory, afqi_at):
    """As it was stored, and after one night."""
    root = tmp_path_factory.mktemp("released")
    with tarfile.open(Path(__file__).with_name("workspace.tar.xz")) as archive:
        archive.extractall(root, filter="data")
    shutil.copytree(root / "home", root / "stored")
    afqi_at(root / "home", "run")
    return root / "stored", root / "home"


@pytest.fixture
def home(homes):
    return homes[1]


def test_every_stay_is_kept_also_one_whose_file_is_gone(homes):
    before, after = (published(home, "cohort") for home in homes)
    assert after.height == before.height
    assert set(after.filter(source="jessa")["stay_id"]) == set(before.filter(source="jessa")["stay_id"])
    assert by_stay(homes[1], "af_flags", "af_type")["file-gone"] == "permanent"


def test_no_decision_lapses(home):
    flags, types = by_stay(home, "af_flags", "af"), by_stay(home, "af_flags", "af_type")
    assert (flags["decided-af"], flags["undone"]) == (False, True)
    assert (types["decided-fields"], types["decided-markup"]) == ("permanent", "persistent")
    fields = "score_min", "anticoagulant", "no_anticoagulant_reason", "hypertension", "heart_failure"
    decided = published(home, "scores").filter(stay_id="decided-fields").select(fields)
    assert decided.rows() == [(6, False, "refusal", False, True)]
    text_files = published(home, "af_flags").filter(source="folder").sort("basis")
    assert text_files.select("af", "basis").rows() == [(True, "review"), (True, "text")]
    assert Reviews(Workspace(home)).history("jessa", "undone")["undone_by"].to_list() == ["coder"]


def test_every_audit_answer_still_counts(homes):
    before, after = (
        dict(published(home, "validation").group_by("source").agg(pl.max("audited")).rows()) for home in homes
    )
    assert after == before and set(after) == {"jessa", "folder"}
    assert Audits(Workspace(homes[1])).items()["answers"].count() == 13


def test_reviewers_keep_their_tokens(home):
    reviewers = Reviewers(Workspace(home))
    assert reviewers.active()["reviewer"].to_list() == ["coder"]
    assert reviewers.holder(hash_of((home.parent / "token.txt").read_text(encoding="utf-8"))) == "coder"


def test_erased_patients_stay_out_though_the_sources_hold_them(home):
    assert "erased" not in by_stay(home, "cohort", "patient_id")
    assert published(home, "cohort").filter(source="folder").height == 2
    texts = pl.read_parquet(home / "notes" / "letters" / "*.parquet")["text"]
    assert not texts.str.contains("reiger").any()


def test_the_hospitals_own_rules_apply(home):
    flags = by_stay(home, "af_flags", "af_text")
    assert (flags["own-rule"], flags["own-negation"]) == (True, False)


def test_history_and_a_screening_are_kept(homes):
    for table, columns in {"runs": ["run_id", "source", "status"], "qi_history": ["run_id", "numerator"]}.items():
        before, after = (set(published(home, table).select(columns).rows()) for home in homes)
        assert before <= after and before
    before, after = (
        published(home, "eligibility").filter(source="jessa").select("patient_id", "met") for home in homes
    )
    assert sorted(after.rows(), key=repr) == sorted(before.rows(), key=repr)


def test_the_promoted_model_is_in_use(home):
    assert published(home, "runs").sort("run_id")["models"][-1] == "af: linear"
    probability = by_stay(home, "af_flags", "af_probability")
    assert probability["undone"] > 0.5 > probability["own-negation"]


@pytest.mark.parametrize("name", ["linear", "trees"])
def test_trained_models_predict(afqi, home, tmp_path, name):
    afqi("predict", name, home.parent / "exports" / "hospital.csv", "--output", tmp_path / "labels.parquet")
    labels = pl.read_parquet(tmp_path / "labels.parquet")["label"]
    coded = pl.read_csv(home.parent / "exports" / "hospital.csv")["af_label"]
    assert ((labels == "true") == (coded == 1)).mean() > 0.8


def test_models_still_know_their_patients_and_the_criteria_file_works(afqi_at, home):
    shutil.copytree(home, copy := home.with_name("copy"))
    assert "eligible" in afqi_at(copy, "screen", home.parent / "study.toml").stdout
    said = afqi_at(copy, "forget", "--source", "jessa", "--patient", "10000001").stdout
    assert "linear, trees" in said


def test_hashes_of_ids_get_a_key(homes):
    before, after = ((home / "forgotten.txt").read_text(encoding="utf-8").split() for home in homes)
    assert before and not set(before) & set(after)
    before, after = (read_json(home / "trained" / "trees" / "seen.json")["patients"]["jessa"] for home in homes)
    assert len(before) == len(after) and not set(before) & set(after)
