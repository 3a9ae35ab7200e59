import re

import polars as pl
import pytest

from etl.store.reviews import Decision, Reviews
from etl.store.snapshot import Snapshot
from etl.workspace import Workspace
from models.evaluation import contest
from models.examples import with_readings
from models.labelled import night_readings
from models.labelled.dataset import Origin, for_training, load_dataset
from models.nightly import in_use
from models.store import read_json


@pytest.fixture
def workspace(hospital):
    return Workspace(hospital)


def stays(workspace):
    return Snapshot(workspace).scan("stay_summary").filter("has_note").sort("stay_id").collect()


def decide(workspace, rows, field, value):
    for stay in rows.with_columns(value=value).iter_rows(named=True):
        ids = stay["source"], stay["stay_id"], stay["patient_id"]
        Reviews(workspace).decide(Decision(*ids, field, stay["value"], stay["letters_hash"], "reviewer"))


def labels(workspace, task, **origin):
    return dict(load_dataset(workspace, task, Origin(**origin)).examples["stay_id", "label"].iter_rows())


def test_labels_are_the_codes_unless_a_reviewer_decided_on_todays_letters(workspace):
    coded = stays(workspace).drop_nulls("af_coded")
    expected = dict(coded.select("stay_id", pl.col("af_coded").cast(pl.String)).iter_rows())
    assert coded.filter(pl.col("af") != pl.col("af_coded")).height  # So a label from `af` would show.
    reviewed, lapsed = coded.filter("af_coded")[0], coded.filter("af_coded")[1]
    decide(workspace, reviewed, "af", pl.lit("false"))
    decide(workspace, lapsed.with_columns(letters_hash=pl.lit("of other letters")), "af", pl.lit("false"))
    assert labels(workspace, "af", labels="codes") == expected
    assert labels(workspace, "af") == expected | {reviewed["stay_id"].item(): "false"}
    assert labels(workspace, "af", labels="reviews") == {reviewed["stay_id"].item(): "false"}


def test_types_come_from_the_codes_and_scores_from_the_rules(workspace):
    found = stays(workspace)
    paroxysmal = found.filter(pl.col("coded_types") == ["paroxysmal"])["stay_id"]
    assert set(map(labels(workspace, "af_type").get, paroxysmal)) == {"paroxysmal"}
    scores, found = labels(workspace, "score"), Snapshot(workspace).scan("scores").drop_nulls("score_stated").collect()
    assert set(map(scores.get, found.filter(score_min=3, score_max=3, score_conflict=False)["stay_id"])) == {"3"}
    assert set(map(scores.get, found.filter(~pl.col("score_stated"))["stay_id"])) == {"none"}


def test_the_nights_readings_are_used_until_the_rules_change(workspace, monkeypatch):
    afresh, read = load_dataset(workspace, "af", Origin()).examples, []

    def recording(notes, *arguments):
        read.append(len(notes))
        return with_readings(notes, *arguments)

    monkeypatch.setattr(night_readings, "with_readings", recording)
    monkeypatch.setattr(night_readings, "ALWAYS_READ", 5)
    assert load_dataset(workspace, "af", Origin()).examples.rows() == afresh.rows()
    workspace.rules.mkdir(exist_ok=True)
    (workspace.rules / "nl.toml").write_text('[cues]\nnegation = ["geenszins ooit"]', encoding="utf-8")
    load_dataset(workspace, "af", Origin())
    assert read[0] < len(afresh) <= read[1]


def test_audit_patients_are_not_trained_on_also_from_a_file_without_ids(workspace, saved, monkeypatch):
    everyone = load_dataset(workspace, "af", Origin())
    audited = everyone.examples["source", "patient_id"].unique().sort("patient_id").head(25)
    monkeypatch.setattr(Reviews, "audit_patients", lambda self: audited)
    theirs = everyone.examples.join(audited, on=["source", "patient_id"])
    assert len(for_training(workspace, everyone, 3).examples) == len(everyone.examples) - len(theirs)

    letters = Snapshot(workspace).letters(Snapshot(workspace).scan("stay_notes").collect())
    export = letters.join(everyone.examples["stay_id", "patient_id", "label"], on="stay_id")
    for columns in (["text", "label"], [pl.col("text") + " Edited.", "label", "patient_id"]):
        from_file = load_dataset(workspace, "af", Origin(saved(export.select(columns)), language="nl"))
        left_out = for_training(workspace, from_file, 3).left_out["in the audit sample"]
        assert left_out == len(export.join(audited, on="patient_id"))


def test_a_better_model_joins_the_night_until_it_is_undone(workspace, afqi):
    def flags():
        afqi("run")
        return pl.read_parquet(workspace.home / "published" / "af_flags.parquet").drop_nulls(["af_text", "af_coded"])

    afqi("train", "af")
    assert list(read_json(workspace.trained / "af" / "metrics.json")["held_out"]["readers"]) == [
        "model",
        "rules",
        "majority",
    ]
    output = afqi("promote", "af").stdout
    assert "score_documented" in output
    assert "only agreement with the codes" in output
    assert "is promoted" in afqi("train", "af", "--name", "af", "--replace", exit_code=1).output
    with_model = flags()
    assert with_model["af_probability"].null_count() == 0
    assert with_model.filter("af_coded")["af_text"].mean() > 0.98

    afqi("promote", "--undo")
    assert in_use(workspace) == []
    with_rules = flags()
    assert with_rules["af_probability"].is_null().all()
    assert (with_rules["af_text"] == with_rules["af_coded"]).mean() < 0.9
    assert "no promotion" in afqi("promote", "--undo", exit_code=1).output


def test_a_worse_model_needs_force_and_reviews_outrank_codes(workspace, afqi, monkeypatch):
    monkeypatch.setitem(contest.FEWEST_OUTSIDE_COMMONEST_CLASS, "reviews", 3)
    afqi("train", "af", "--model", "logistic", "--name", "good")
    afqi("train", "af", "--model", "rules", "--name", "copy")
    afqi("promote", "good", "--dry-run")
    assert in_use(workspace) == []
    afqi("promote", "good")
    assert "worse than good" in afqi("promote", "copy", exit_code=1).output
    afqi("promote", "copy", "--force")
    assert "read by good" in afqi("promote", "copy", "--undo").stdout

    decide(workspace, stays(workspace), "af", pl.col("af_rules").cast(pl.String))
    assert "judged on reviewers' decisions" in afqi("promote", "copy").stdout
    (workspace.trained / "copy" / "model.json").write_text("{}", encoding="utf-8")
    assert "afqi promote copy --undo" in afqi("run", exit_code=1).output
    afqi("promote", "copy", "--undo")
    assert [model.name for model in in_use(workspace)] == ["good"]


def test_only_a_nightly_task_with_stays_to_judge_it_is_promoted(afqi, train_coat, saved, notes):
    train_coat("--model", "majority")
    assert "Use `afqi predict`" in afqi("promote", "coat", exit_code=1).output
    table = saved(notes.with_columns(af=pl.col("coat") == "striped"))
    afqi("train", "af", "--data", table, "--language", "en", "--model", "majority")
    assert "too few labelled stays" in afqi("promote", "af", exit_code=1).output
    assert "is promoted" in afqi("promote", "af", "--force").stdout


def test_only_a_win_on_reviewed_or_audited_stays_lets_a_model_overrule(workspace, afqi, monkeypatch):
    def promote(name):
        output = afqi("promote", name, "--force").stdout
        return output, in_use(workspace)[0].overrules

    afqi("train", "af", "--model", "logistic", "--name", "good")
    afqi("train", "af", "--model", "rules", "--name", "copy")
    output, overrules = promote("good")
    assert not overrules
    assert re.search(r"gain AF: \d+\. Stays that lose AF: 0\.", output)

    coded = stays(workspace).drop_nulls("af_coded")
    blind = coded.select("source", "stay_id", "letters_hash", answers=pl.format('{{"af": "{}"}}', "af_coded"))
    monkeypatch.setattr("models.labelled.warehouse.Audits.items", lambda self: blind)
    monkeypatch.setitem(contest.FEWEST_STAYS, "reviews", 30)
    assert promote("good")[1]
    assert not promote("copy")[1]  # A tie is no win.
