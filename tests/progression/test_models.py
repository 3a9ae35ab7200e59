import os
import sys
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import cohen_kappa_score

from etl.errors import UserError
from etl.studies.progression.gold import read_gold
from models.progression import learners
from models.progression.agreement import agreement
from models.progression.risk import train_models

LABELS = [0, 1] * 30


def labelled(silver, gold=None):
    return pl.DataFrame({"silver": silver, "gold": gold}, dict.fromkeys(["silver", "gold"], pl.Int32))


@pytest.fixture
def memory(monkeypatch):
    """A learner whose risk is 1 for a patient it was trained on, and else 0."""

    def fit(table, labels, seed):
        return learners.Fitted(lambda rows: np.isin(rows[:, 0], table[:, 0]).astype(float), lambda rows: None)

    monkeypatch.setitem(learners.LEARNERS, "memory", fit)
    return lambda labels: train_models({"coded": np.arange(labels.height)[:, None]}, labels, "memory", 0)


def test_no_risk_comes_from_a_model_that_saw_the_patient(memory):
    (model,) = memory(labelled([None, *LABELS, None]))
    assert not model.risk.any()
    assert model.trained.tolist() == [False, *[True] * 60, False]


@pytest.mark.parametrize("labels", [LABELS[:49], [1] * 9 + [0] * 90, [1] * 60])
def test_too_few_labels_train_nothing(memory, labels):
    assert memory(labelled(labels)) == []


def test_the_risk_comes_from_the_more_numerous_labels_and_gold_wins_a_tie(memory):
    assert memory(labelled(LABELS, LABELS))[-1].trained_on == "gold"
    assert memory(labelled(LABELS, [None, *LABELS[1:]]))[-1].trained_on == "silver"


def test_agreement_is_on_patients_with_both_labels():
    silver, gold = [1, 1, 0, 0, 0, 1, 0], [1, 1, 1, 1, 0, 0, 0]
    rows = agreement(labelled([*silver, None, 1], [*gold, 1, None]))
    assert rows["estimate"].to_list() == pytest.approx([4 / 7, cohen_kappa_score(gold, silver), 2 / 4, 2 / 3])
    assert set(rows["patients"]) == {7}


def gold_of(tmp_path, text, sources=("north",)):
    (tmp_path / "gold.csv").write_text(text, encoding="cp1252")
    return read_gold(tmp_path / "gold.csv", list(sources)).sort("patient_id").rows()


def test_gold_labels_as_people_type_them(tmp_path):
    text = "NHC;Progresión\n007;Sí\n 8 ;0\n9;-1\n10;\n007;1\n"
    assert gold_of(tmp_path, text) == [("north", "007", 1), ("north", "8", 0)]


@pytest.mark.parametrize(
    ("text", "sources", "message"),
    [
        ("patient_id,label\n1,1\n2,perhaps\n", ["a"], "row 3, column label"),
        ("patient_id,label\n1,1\n1,0\n", ["a"], "row 3, column label: an earlier row"),
        ("patient_id,label\n,1\n", ["a"], "row 2, column patient_id"),
        ("patient_id,outcome\n1,1\n", ["a"], "no column named label"),
        ("patient_id,label\n1,1\n", ["a", "b"], "give --source"),
        ("source,patient_id,label\nc,1,1\n", ["a", "b"], "no row gives a label"),
    ],
)
def test_bad_gold_files_are_refused(tmp_path, text, sources, message):
    with pytest.raises(UserError, match=message):
        gold_of(tmp_path, text, sources)


def test_tabpfn_asks_for_v2_without_telemetry_and_says_when_the_weights_are_missing(monkeypatch, tmp_path):
    asked = []

    def fail(table, labels):
        raise RuntimeError("Failed to download model")

    def create(version, **options):
        asked.append((version, os.environ["TABPFN_DISABLE_TELEMETRY"]))
        return SimpleNamespace(model_path=tmp_path / "v2.ckpt", fit=fail)

    classifier = SimpleNamespace(create_default_for_version=create)
    monkeypatch.setitem(sys.modules, "tabpfn", SimpleNamespace(TabPFNClassifier=classifier))
    monkeypatch.setitem(sys.modules, "tabpfn.constants", SimpleNamespace(ModelVersion=SimpleNamespace(V2="v2")))
    with pytest.raises(UserError, match=r"v2\.ckpt: TabPFN's v2 weights are not here"):
        learners.fit_tabpfn(np.zeros((60, 2)), np.array(LABELS), 0)
    assert asked == [("v2", "1")]
